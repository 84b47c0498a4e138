"""How long `codenat mcp` takes on Django, as the SDK's client sees it.

Each of 40 files, evenly spaced by size, gets a new function with a slip, and is checked.
"""

import asyncio
import os
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles

from corpus import reference_corpus
from harness import finish, git
from mcp import Client, StdioServerParameters

EDIT = "\n\ndef tidy_{n}(value):\n    return str(value).strip('-') + sufix_{n}\n"
FILES, FEWEST_BYTES = 40, 1000


async def measure(repo: Path) -> dict[str, float]:
    command = os.environ.get("CODENAT", "codenat")
    server = StdioServerParameters(command=command, args=["mcp", str(repo)], env={**os.environ})
    sizes = {file: file.stat().st_size for file in repo.glob("django/**/*.py")}
    files = sorted((file for file in sizes if sizes[file] >= FEWEST_BYTES), key=sizes.__getitem__)
    async with Client(server) as client:

        async def timed(tool: str, **arguments: object) -> tuple[float, dict]:
            start = time.perf_counter()
            reply = await client.call_tool(tool, arguments)
            assert not reply.is_error, reply.content
            return 1000 * (time.perf_counter() - start), reply.structured_content

        first, _ = await timed("check")
        checks, found = [], 0
        for n in range(FILES):
            file = files[(len(files) - 1) * n // (FILES - 1)]
            before = file.read_bytes()
            file.write_bytes(before + EDIT.format(n=n).encode())
            milliseconds, reply = await timed("check")
            checks.append(milliseconds)
            found += bool(reply["findings"])
            file.write_bytes(before)
        members = [(await timed("members", name="QuerySet"))[0] for _ in range(5)]
        searches = [(await timed("search", query="parse a date"))[0] for _ in range(5)]
    return {
        "first_call_ms": first,
        "check_ms": median(checks),
        "check_90th_ms": quantiles(checks, n=10)[-1],
        "check_largest_file_ms": checks[-1],
        "found": found / FILES,
        "members_ms": median(members),
        "search_ms": median(searches),
    }


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["CODENAT_CACHE_DIR"] = f"{scratch}/cache"
        git(Path(scratch), "clone", "-q", str(reference_corpus() / "repo"))
        finish(asyncio.run(measure(Path(scratch) / "repo")))


if __name__ == "__main__":
    main()

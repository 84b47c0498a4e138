"""Scan files that are past a limit, or just within one, under a cap on memory and time."""

import json
import os
import resource
import subprocess
import tempfile
from pathlib import Path

from harness import finish

MEMORY, SECONDS = 3 << 30, 120
FUNCTION = "def f{0}(a, b):\n    return g{1}(a.x{2}, b) + {0}\n"
FILES = {
    "large.py": "x = 1\n" * 5_000_000,
    "long_line.py": "x = " + "a" * 4_000_000,
    "deep.py": "x = " + "(\n" * 1_000_000 + "1" + ")\n" * 1_000_000,
    "deep.java": "class A { void f() " + "{\n" * 100_000 + "}\n" * 100_001,
    "chain.js": "x = a" + " +\na" * 500_000,
    "unclosed.rb": "x = " + "(\n" * 1_000_000,
    "comments.py": "def f():\n    x\n" + "    # a\n" * 400_000,
    "templates.cpp": "x = " + "a <\n" * 500_000,
    "wide_and_deep.py": "x = " + "(" * 5900 + "a,\n" * 100_000 + ")" * 5900,
    "tokens.py": "".join(FUNCTION.format(n, n % 97, n % 89) for n in range(30_000)),
    "macro.c": "#define A \\\n" + "a + b + c + d \\\n" * 200_000,
    "within_depth.py": "x = " + "(\n" * 5000 + "1" + ")\n" * 5000,
    "within_line.py": f"{'a' * 99_000} = 1\nprint({'a' * 99_000}b)\n",
    "within_arguments.py": "f(" + "".join(f"a{n},\n" for n in range(50_000)) + ")",
    "within_tokens.py": "".join(FUNCTION.format(n, n % 97, n % 89) for n in range(24_000)),
}


def cap() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))


def main() -> None:
    refusals, failed = [], 0
    for name, text in FILES.items():
        with tempfile.TemporaryDirectory() as scratch:
            Path(scratch, name).write_text(text)
            Path(scratch, "plain.py").write_text("x = 1\n")
            os.environ["CODENAT_CACHE_DIR"] = f"{scratch}/.cache"
            command = [os.environ.get("CODENAT", "codenat"), "scan", scratch, "--format", "json"]
            with subprocess.Popen(command, stdout=subprocess.PIPE, preexec_fn=cap) as scan:
                output = scan.stdout.read()
                _, status, usage = os.wait4(scan.pid, 0)
        skipped = [{"reason": "FAILED"}] if status else json.loads(output)["skipped"]
        seconds, outcome = usage.ru_utime + usage.ru_stime, skipped[0]["reason"] if skipped else ""
        print(f"{name:20}{seconds:6.1f} s{usage.ru_maxrss >> 10:6} MB  {outcome or 'scanned'}")
        failed += bool(status)
        refusals += [seconds] * bool(skipped)
    finish({"failed": failed, "refused": len(refusals), "slowest_refusal_s": max(refusals)})


if __name__ == "__main__":
    main()

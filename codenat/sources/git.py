"""Run git on one repository, whatever the environment and the user's settings say."""

import hashlib
import os
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from codenat.errors import Error

_BATCH_BYTES = 16 << 20
# A repository's configuration must not start programs, nor a partial clone use the network.
_OPTIONS = ("--no-pager", "--no-optional-locks", "-c", "core.fsmonitor=false")
_ENVIRONMENT = {
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_DIFF_OPTS": "",
    "GIT_LITERAL_PATHSPECS": "0",
    "GIT_GLOB_PATHSPECS": "0",
    "GIT_NOGLOB_PATHSPECS": "0",
}


def blob_id(content: bytes, algorithm: str = "sha1") -> str:
    checksum = hashlib.new(algorithm, b"blob %d\0" % len(content), usedforsecurity=False)
    checksum.update(content)
    return checksum.hexdigest()


def _is_git_folder(folder: Path) -> bool:
    return all(os.path.exists(folder / name) for name in ("HEAD", "objects", "refs"))


class Repository:
    def __init__(self, root: Path, git_folder: Path) -> None:
        self.root = root
        self.bare = root == git_folder
        self._environment = dict(_ENVIRONMENT)
        if "GIT_DIR" in os.environ:  # A hook's, perhaps of another repository.
            self._environment["GIT_DIR"] = str(git_folder)
        if "GIT_WORK_TREE" in os.environ:
            self._environment["GIT_WORK_TREE"] = str(root)
        facts = self.text("rev-parse", "--show-object-format", "--absolute-git-dir")
        self.algorithm, folder = facts.split("\n", 1)
        self.git_folder = Path(folder)
        if index := os.environ.get("GIT_INDEX_FILE"):
            self._environment["GIT_INDEX_FILE"] = str(self._own_index(Path(index).resolve()))

    @classmethod
    def around(cls, path: Path) -> "Repository | None":
        """Return the innermost repository that holds an absolute path, which need not exist."""
        for folder in (path, *path.parents):
            if os.path.isfile(folder / ".git") or _is_git_folder(folder / ".git"):
                return cls(folder, folder / ".git")
            if folder.name != ".git" and _is_git_folder(folder):
                return cls(folder, folder)
        git_folder, work_tree = os.environ.get("GIT_DIR"), os.environ.get("GIT_WORK_TREE")
        if git_folder and work_tree and path.is_relative_to(root := Path(work_tree).resolve()):
            return cls(root, Path(git_folder).resolve())
        return None

    def _own_index(self, index: Path) -> Path:
        """`git commit -a` stages into an index of its own, which is right for one repository."""
        if (index.parent / "HEAD").exists():
            ours = index.parent == self.git_folder.resolve()
        else:
            ours = Path.cwd().is_relative_to(self.root)
        return index if ours else self.git_folder / "index"

    @contextmanager
    def start(self, *args: str) -> Iterator["subprocess.Popen[bytes]"]:
        """Start a command with its three streams piped. It never outlives the block."""
        try:
            from git import Git, GitCommandNotFound
        except ImportError:
            raise Error("git was not found: install it, or put it on the PATH") from None
        command = [Git.GIT_PYTHON_GIT_EXECUTABLE or "git", *_OPTIONS, *args]
        try:
            handle = Git(self.root).execute(
                command, istream=subprocess.PIPE, as_process=True, env=self._environment
            )
        except GitCommandNotFound as error:
            raise Error(f"git could not be started: {error.status}") from None
        assert handle.proc
        with handle.proc as process:
            try:
                yield process
            finally:
                process.kill()

    def attempt(self, *args: str, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        with self.start(*args) as process:
            output, errors = process.communicate(stdin)
            return subprocess.CompletedProcess(args, process.returncode, output, errors)

    def run(self, *args: str, stdin: bytes = b"") -> bytes:
        done = self.attempt(*args, stdin=stdin)
        if done.returncode:
            cause = " ".join(done.stderr.decode(errors="replace").removeprefix("fatal: ").split())
            raise Error(f"git {args[0]} failed in {self.root}: {cause}")
        return done.stdout

    def text(self, *args: str) -> str:
        return os.fsdecode(self.run(*args)).removesuffix("\n")

    def fields(self, *args: str) -> list[str]:
        """Return the output of a command that was given `-z`."""
        return os.fsdecode(self.run(*args)).split("\0")[:-1]

    def find_commit(self, revision: str) -> str | None:
        if "\0" in revision:
            return None
        done = self.attempt(
            "rev-parse", "-q", "--verify", "--end-of-options", f"{revision}^{{commit}}"
        )
        return None if done.returncode else done.stdout.decode().strip()

    def commit(self, revision: str) -> str:
        if found := self.find_commit(revision):
            return found
        raise Error(
            f"{revision!r} is not a commit in {self.root}: "
            "give a branch, tag or hash that `git log` knows, or fetch it first"
        )

    def ignores(self, path: Path) -> bool:
        relative = f"./{path.relative_to(self.root).as_posix()}"
        return not self.bare and not self.attempt("check-ignore", "-q", "--", relative).returncode

    def sizes(self, blobs: Sequence[str]) -> dict[str, int]:
        """Return the size of each blob that the clone has."""
        found: dict[str, int] = {}
        while blobs:
            request = "\n".join(blobs).encode()
            rows = (
                self.attempt("cat-file", "--batch-check", stdin=request)
                .stdout.decode()
                .splitlines()
            )
            found |= {row.split()[0]: int(row.split()[2]) for row in rows if " blob " in row}
            # In a partial clone, git stops at the first blob that it may not fetch.
            blobs = blobs[len(rows) + 1 :]
        return found

    def blobs(self, sizes: dict[str, int]) -> Iterator[tuple[str, bytes]]:
        """Yield the contents of blobs whose `sizes` are known, a few megabytes at a time."""
        batch: list[str] = []
        waiting = 0
        for number, (blob, size) in enumerate(sizes.items(), 1):
            batch.append(blob)
            waiting += size
            if waiting > _BATCH_BYTES or number == len(sizes):
                output = self.run(
                    "cat-file", "--batch", "--buffer", stdin="\n".join(batch).encode()
                )
                end = -1
                for each in batch:
                    start = output.index(b"\n", end + 1) + 1
                    end = start + sizes[each]
                    yield each, output[start:end]
                batch, waiting = [], 0

"""Run git on one repository, whatever the environment and the user's settings say."""

import codecs
import hashlib
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from codenat.errors import Error

OLDEST_GIT = (2, 30)  # Its rev-parse is the first to take --end-of-options.
_BATCH_BYTES = 16 << 20
# A repository's configuration must not start programs, nor a partial clone use the network.
_OPTIONS = ("--no-pager", "--no-optional-locks", "-c", "core.fsmonitor=false")
_ENVIRONMENT = {
    "LANGUAGE": "C",  # Some messages are matched.
    "LC_ALL": "C",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_DIFF_OPTS": "",
    "GIT_LITERAL_PATHSPECS": "0",
    "GIT_GLOB_PATHSPECS": "0",
    "GIT_NOGLOB_PATHSPECS": "0",
    "GIT_ICASE_PATHSPECS": "0",
}
_LACKS_OBJECT = re.compile(
    rb"(?i)promisor remote|lazy fetching disabled|transport '\w+' not allowed|not a tree object"
    rb"|(?:unable to|cannot|could not) read (?:blob|tree|commit|\(?[0-9a-f]{40})"
    rb"|bad (?:tree )?object"
)


class MissingObject(Error):
    """Git needs an object that a partial or damaged clone lacks."""


def _executable() -> str:
    """Return where git is. The current folder, which may be a stranger's, is not searched."""
    name = "git.exe" if sys.platform == "win32" else "git"
    for folder in filter(os.path.isabs, os.get_exec_path()):
        if path := shutil.which(os.path.join(folder, name)):
            return path
    raise Error("git was not found: install it, or put it on the PATH")


def blob_id(content: bytes, algorithm: str = "sha1") -> str:
    """Return the id that git gives to a content."""
    checksum = hashlib.new(algorithm, b"blob %d\0" % len(content), usedforsecurity=False)
    checksum.update(content)
    return checksum.hexdigest()


def unquoted(name: bytes) -> str:
    """Read what stands between the quotes of a name that is quoted as in C."""
    return os.fsdecode(codecs.decode(name, "unicode_escape", "ignore").encode("latin-1", "ignore"))


class Repository:
    """A git repository, on which commands can be run. A failure of git raises `Error`."""

    def __init__(self, root: Path, git_folder: Path, environment: Mapping[str, str]) -> None:
        """Check git's version. `environment` replaces variables of the process's own."""
        self.root = root
        self.git_folder = git_folder
        self.bare = root == git_folder
        self._environment = {**_ENVIRONMENT, **environment}
        version = re.findall(r"\d+", self.text("version"))[:2]
        if tuple(map(int, version)) < OLDEST_GIT:
            needed = ".".join(map(str, OLDEST_GIT))
            raise Error(f"git {'.'.join(version)} is too old: install {needed} or later")
        self.algorithm = self.text("rev-parse", "--show-object-format")  # Of its object ids.

    @contextmanager
    def start(self, *args: str) -> Iterator["subprocess.Popen[bytes]"]:
        """Start a command with its three streams piped. It never outlives the block."""
        command, pipe = [_executable(), *_OPTIONS, *args], subprocess.PIPE
        try:
            process = subprocess.Popen(
                command,
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                cwd=self.root,
                env=os.environ | self._environment,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            raise Error(f"git could not be started: {error}") from None
        with process:
            try:
                yield process
            finally:
                process.kill()

    def _complete(self, args: Sequence[str], stdin: bytes) -> subprocess.CompletedProcess[bytes]:
        with self.start(*args) as process:
            output, errors = process.communicate(stdin)
            return subprocess.CompletedProcess(args, process.returncode, output, errors)

    def _failure(self, done: subprocess.CompletedProcess[bytes]) -> Error:
        cause = " ".join(done.stderr.decode(errors="replace").removeprefix("fatal: ").split())
        kind = MissingObject if _LACKS_OBJECT.search(done.stderr) else Error
        status = f"exit status {done.returncode}"
        return kind(f"git {done.args[0]} failed in {self.root}: {cause or status}")

    def run(self, *args: str, stdin: bytes = b"") -> bytes:
        """Run a command, and return its output."""
        if (done := self._complete(args, stdin)).returncode:
            raise self._failure(done)
        return done.stdout

    def until_missing(self, *args: str, stdin: bytes = b"") -> tuple[bytes, bool]:
        """Return the output, and whether a missing object cut it short. Other failures raise."""
        done = self._complete(args, stdin)
        if done.returncode and not isinstance(failure := self._failure(done), MissingObject):
            raise failure
        return done.stdout, bool(done.returncode)

    def optional(self, *args: str) -> str | None:
        """Return a command's `text`, or None for exit status 1, which means "none" or "no"."""
        if (done := self._complete(args, b"")).returncode not in (0, 1):
            raise self._failure(done)
        return None if done.returncode else os.fsdecode(done.stdout).removesuffix("\n")

    def text(self, *args: str) -> str:
        """Return a command's output as text, without its last line feed."""
        return os.fsdecode(self.run(*args)).removesuffix("\n")

    def fields(self, *args: str) -> list[str]:
        """Return the output of a command that was given `-z`."""
        return os.fsdecode(self.run(*args)).split("\0")[:-1]

    def find_commit(self, revision: str) -> str | None:
        """Return the id of the commit that a revision names, or None."""
        if "\0" in revision:
            return None
        return self.optional(
            "rev-parse", "-q", "--verify", "--end-of-options", f"{revision}^{{commit}}"
        )

    def commit(self, revision: str) -> str:
        """Return the id of the commit that a revision names, or raise `Error`."""
        if commit := self.find_commit(revision):
            return commit
        raise Error(
            f"{revision!r} is not a commit in {self.root}: "
            "give a branch, tag or hash that `git log` knows, or fetch it first"
        )

    def ignores(self, path: Path) -> bool:
        """Whether git ignores an absolute path."""
        relative = f"./{path.relative_to(self.root).as_posix()}"
        return not self.bare and self.optional("check-ignore", "-q", "--", relative) is not None

    def sizes(self, blobs: Sequence[str]) -> dict[str, int]:
        """Return the size of each blob that the clone has."""
        sizes: dict[str, int] = {}
        while blobs:
            request = "\n".join(blobs).encode()
            output, _ = self.until_missing("cat-file", "--batch-check", stdin=request)
            rows = output.decode().splitlines()
            sizes |= {row.split()[0]: int(row.split()[2]) for row in rows if " blob " in row}
            # In a partial clone, git stops at the first blob that it may not fetch.
            blobs = blobs[len(rows) + 1 :]
        return sizes

    def blobs(self, sizes: dict[str, int]) -> Iterator[tuple[str, bytes]]:
        """Yield the contents of blobs whose `sizes` are known, a few megabytes at a time."""
        batch: list[str] = []
        batch_bytes = 0
        for number, (blob, size) in enumerate(sizes.items(), 1):
            batch.append(blob)
            batch_bytes += size
            if batch_bytes > _BATCH_BYTES or number == len(sizes):
                output = self.run(
                    "cat-file", "--batch", "--buffer", stdin="\n".join(batch).encode()
                )
                end = -1
                for wanted in batch:
                    start = output.index(b"\n", end + 1) + 1
                    end = start + sizes[wanted]
                    yield wanted, output[start:end]
                batch, batch_bytes = [], 0


def may_be_sparse(repository: Repository) -> bool:
    """Whether a sparse checkout was ever set up, which is quicker to tell than what it hides."""
    return (repository.git_folder / "info/sparse-checkout").exists()


def sparse_paths(repository: Repository | None) -> set[str]:
    """Return the tracked files that a sparse checkout keeps off the disk."""
    if not repository or repository.bare:
        return set()
    skipped = (row[2:] for row in repository.fields("ls-files", "-z", "-t") if row[0] == "S")
    return {path for path in skipped if not os.path.lexists(f"{repository.root}/{path}")}

"""Get a judge's answers: from the cache, or else from its process."""

import json
import os
import subprocess
import sys
import threading
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from codenat.errors import Error
from codenat.executors.progress import Progress
from codenat.judge.combination import SAMPLE
from codenat.judge.local_models import HUB_SETTINGS, identity_of, require_extra
from codenat.judge.questions import Answer, Question
from codenat.storage.cache import Cache, Record, digest
from codenat.storage.version import folder_version


class _OutOfTime(Exception):
    """The judge's process was stopped because its time was up."""


def _answer_cache() -> Cache:
    """Return the cache of answers, which outlive any upgrade that leaves this package alone."""
    return Cache(folder_version(Path(__file__).parent))


def _end(process: "subprocess.Popen[bytes]") -> None:
    """Kill a process, and close its pipes."""
    with suppress(OSError), process:
        process.kill()


class Judge:
    """A pretrained model that answers questions, in a process of its own.

    The model is loaded at the first question that the cache cannot answer, and then stays.
    """

    def __init__(self, name: str, may_download: bool) -> None:
        self.name, self._may_download = name, may_download
        self._process: subprocess.Popen[bytes] | None = None
        self._identity: str | None = None  # Of the model that the process has loaded.
        self._lock, self._is_late = threading.Lock(), False
        self._unstored: dict[str, dict[str, Any]] = {}  # If the cache cannot be written.

    def _is_here(self) -> bool:
        """Whether the model is on this machine. Raise if it is not, and may not be downloaded."""
        if not (identity := identity_of(self.name)) and not self._may_download:
            raise Error(
                f"the settings name the judge {self.name!r}, which is not on this machine: "
                "to download it, pass that name to `codenat scan --judge` once"
            )
        return bool(identity)

    def _key(self, identity: str, asked: Question | str) -> str:
        return digest("judge", identity, json.dumps(asked))

    def _stored(self, cache: Cache, key: str) -> dict[str, Any] | None:
        return record.facts if (record := cache.read(key)) else self._unstored.get(key)

    def _store(self, cache: Cache, key: str, facts: dict[str, Any]) -> dict[str, Any]:
        cache.write(key, Record(facts, {}))
        if not cache.read(key):
            self._unstored[key] = facts
        return facts

    def known(self, questions: Sequence[Question]) -> list[Answer | None]:
        """Return the answers that are stored, and None for the others. No model is loaded."""
        require_extra()
        if not questions or not (identity := self._identity or identity_of(self.name)):
            return [None] * len(questions)
        cache = _answer_cache()
        stored = (self._stored(cache, self._key(identity, question)) for question in questions)
        return [Answer(**facts) if facts else None for facts in stored]

    def answers(
        self, questions: Sequence[Question], seconds: float | None, progress: Progress
    ) -> list[Answer | None]:
        """Answer the questions in order, within `seconds`. None stands where time ran out."""
        answers, cache = self.known(questions), _answer_cache()
        if waiting := [index for index, answer in enumerate(answers) if answer is None]:
            with self._lock, suppress(_OutOfTime), self._running(seconds, progress) as identity:
                key = self._key(identity, SAMPLE)
                bits = self._stored(cache, key) or self._store(cache, key, self._exchange(SAMPLE))
                for done, index in enumerate(waiting):
                    progress("Judging", done, len(waiting))
                    key, facts = (
                        self._key(identity, questions[index]),
                        self._exchange(questions[index]),
                    )
                    answers[index] = Answer(**self._store(cache, key, facts | bits))
            cache.trim()
        return answers

    @contextmanager
    def _running(self, seconds: float | None, progress: Progress) -> Iterator[str]:
        """Have the process running, with a timer, and yield the model's identity.

        A process whose exchange is cut short is not asked again.
        """
        is_new, timer = not self._process, None
        stage = "Loading the judge" if not is_new or self._is_here() else "Downloading the judge"
        process = self._process = self._process or self._start()
        self._is_late = False

        def interrupt() -> None:
            self._is_late = True
            process.kill()

        try:
            if seconds is not None:
                (timer := threading.Timer(seconds, interrupt)).start()
            if is_new:
                progress(stage, 0, 1)
                self._exchange(None)
                self._identity = identity_of(self.name) or self.name
            yield self._identity or self.name
        except BaseException:
            self._is_late = True
            raise
        finally:
            if timer:
                timer.cancel()
                timer.join()
            if self._is_late:
                self._process = self._identity = None
                _end(process)

    def _start(self) -> "subprocess.Popen[bytes]":
        mode, offline = ("download", {}) if self._may_download else ("", {"HF_HUB_OFFLINE": "1"})
        # -P keeps the current folder, which holds the code being scanned, off the module path.
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "codenat.judge.worker", self.name, mode],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if os.environ.get("CODENAT_DEBUG") else subprocess.DEVNULL,
            env=os.environ | HUB_SETTINGS | offline,
        )
        weakref.finalize(self, _end, process)
        return process

    def _exchange(self, question: Question | str | None) -> dict[str, Any]:
        """Send one request to the process, and return its reply.

        A question gets its ratios, and a text its bits. None waits for the model to load.
        """
        process, line = self._process, b""
        assert process and process.stdin and process.stdout
        with suppress(OSError):
            if question:
                process.stdin.write(json.dumps(question).encode() + b"\n")
                process.stdin.flush()
            line = process.stdout.readline()
        if not line.endswith(b"\n"):
            if self._is_late:
                raise _OutOfTime
            raise Error(f"the process of {self.name} ended, perhaps for lack of memory")
        reply: dict[str, Any] = json.loads(line)
        if "error" in reply:
            raise Error(reply["error"])
        return reply

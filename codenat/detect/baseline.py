"""Hide the findings of an earlier report, wherever their lines have moved."""

import json
import os
from collections import Counter
from pathlib import Path

from codenat.detect.findings import CONTENT_DIGITS
from codenat.detect.results import Finding
from codenat.errors import Error


class Baseline:
    def __init__(self, file: str | os.PathLike[str] | None) -> None:
        self._known: set[str] = set()
        if file is None:
            return
        path = Path(file)
        try:
            findings = json.loads(path.read_bytes())["findings"]
            self._known = {str(finding["fingerprint"]) for finding in findings}
        except OSError as error:
            raise Error(f"cannot read the baseline {path}: {error.strerror}") from None
        except (ValueError, LookupError, TypeError, RecursionError):
            raise Error(
                f"{path} is not a JSON report: make one with `codenat scan --format json -o {path}`"
            ) from None

    def new(self, findings: list[Finding]) -> list[Finding]:
        """Each known finding hides one: itself, or else the same line in another place."""
        absent = self._known - {finding.fingerprint for finding in findings}
        spare = Counter(fingerprint[:CONTENT_DIGITS] for fingerprint in absent)
        kept = []
        for finding in findings:
            if finding.fingerprint not in self._known:
                spare[content := finding.fingerprint[:CONTENT_DIGITS]] -= 1
                if spare[content] < 0:
                    kept.append(finding)
        return kept

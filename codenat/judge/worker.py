"""The process that holds a judge's model. It answers each line of JSON with one.

Unlike a thread, it can be stopped when the hook's time is up, and never holds up the server.
"""

import gc
import json
import os
import signal
import sys

from codenat.errors import Error
from codenat.judge.questions import Question


def _serve(name: str, may_download: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent decides when to stop.
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # A library may print.
    try:
        gc.disable()  # Collecting during these imports takes a fifth of the time to load.
        from codenat.judge.causal import CausalModel

        model = CausalModel(name, may_download)
        gc.freeze()
        gc.enable()
        print(json.dumps({}), file=replies, flush=True)
        for line in sys.stdin:
            if isinstance(asked := json.loads(line), str):
                reply: object = {"bits": model.bits(asked)}
            else:
                reply = {"ratios": model.ratios(Question.from_json(asked))}
            print(json.dumps(reply, allow_nan=False), file=replies, flush=True)
    except Exception as error:
        message = str(error) if isinstance(error, Error) else f"{name} failed: {error!r}"
        print(json.dumps({"error": message}), file=replies, flush=True)


if __name__ == "__main__":
    _serve(sys.argv[1], may_download=sys.argv[2] == "download")

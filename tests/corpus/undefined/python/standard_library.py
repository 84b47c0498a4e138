import json
import logging
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Sortable  # expect

logger = logging.getLogger(__name__)


@dataclass
class Job:
    name: str
    tries: int = 0


def work(command, folder: Path):
    subprocess.run(command, capture=True)  # expect
    subprocess.run(command, capture_output=True, text=True)
    os.makedirs(folder, exist_ok=True)
    datetime.now().to_iso()  # expect
    re.compile("a").find_first(command)  # expect
    folder.parent.make_dirs()  # expect
    logger.complain("late")  # expect
    logger.warning("late", exc_info=True)
    os.environ.require("HOME")  # expect
    sys.exit_quietly()  # expect
    with ThreadPoolExecutor() as pool:
        pool.cancel_everything()  # expect
    parts = []
    parts.push(command)  # expect
    return json.dumps(parts, anything=1), Job("a", priority=2)  # expect

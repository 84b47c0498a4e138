"""The HTML report of a repository: its size, and how soon Chromium shows it and a source view."""

import argparse
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from harness import finish
from playwright.sync_api import sync_playwright


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repo", type=Path)
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as driver:
        file, opening, viewing = Path(scratch, "report.html"), [], []
        scan = [os.environ.get("CODENAT", "codenat"), "scan", "--format", "html", "-o", file]
        subprocess.run(scan, cwd=parser.parse_args().repo, check=True)
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        for _ in range(5):
            page, started = browser.new_page(), time.perf_counter()
            page.goto(file.as_uri())
            page.locator("#tiles button").first.wait_for()
            opening.append((opened := time.perf_counter()) - started)
            page.locator("#lines tbody a").first.click()
            page.locator(".chosen").wait_for()
            viewing.append(time.perf_counter() - opened)
            page.close()
        size = file.stat().st_size / 1e6
    finish({"mb": size, "open_s": median(opening), "source_view_s": median(viewing)})


if __name__ == "__main__":
    main()

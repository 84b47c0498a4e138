"""The detector that docs/architecture.md prints works, when it is added as that page says."""

import re
import shutil

from support import ROOT


def test_the_example_detector_works_as_printed(repo, tmp_path_factory):
    page = (ROOT / "docs/architecture.md").read_text()
    section = page.partition("## Adding a detector")[2].partition("\n## ")[0]
    detector, program, message = re.findall(r"(?s)```\w*\n(.*?)```", section)

    site = tmp_path_factory.mktemp("site")
    shutil.copytree(ROOT / "codenat", site / "codenat")
    shutil.copytree(ROOT / "grammars", site / "codenat/grammars")
    (site / "codenat/detect/detectors/identity.py").write_text(detector)
    registry = site / "codenat/detect/registry.py"
    # The import and `RULES` each have a line for the last of the rules.
    registry.write_text(registry.read_text().replace(" convention,\n", " convention, identity,\n"))

    repo.stage({"label.py": program.replace("  # expect: is", "")})
    repo.write({"codenat.toml": 'kinds = ["identity"]\n'})
    [finding] = repo.json("check", env={"PYTHONPATH": str(site)})["findings"]
    assert (finding["kind"], finding["line"], finding["suggestion"]) == ("identity", 2, "is")
    assert finding["message"] == message.strip()

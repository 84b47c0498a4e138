"""The stages can be called one by one, and change nothing that they are given."""

from copy import deepcopy

from codenat.pipeline.detection import detect
from codenat.pipeline.environment import Environment
from codenat.pipeline.families import count, resolve
from codenat.pipeline.parsing import parse
from codenat.pipeline.reading import change_to_check
from codenat.pipeline.store import store_for
from codenat.sources.location import Location

SETTINGS = "def load_settings(path):\n    return path\n"
APP = "import settings\n\nsettings.load_settings('a')\n"


def test_a_stale_use_is_judged_without_a_change_to_the_parsed_focus(repo):
    repo.commit("Start", {"settings.py": SETTINGS, "app.py": APP})
    repo.stage({"settings.py": SETTINGS.replace("load", "read")})
    environment = Environment(location := Location.of([repo.path]))
    sources = change_to_check(location, [], None, None, False).read(environment)
    parsed = parse(sources, environment)
    focus = deepcopy(parsed.focus)

    stats = count(parsed, "python")
    names = resolve(parsed, "python", stats)
    scores = detect(parsed, stats, names, store_for(parsed, sources.parts, "python"))

    assert list(scores.suspects("app.py").candidates) == [3]
    assert parsed.focus == focus and list(focus) == ["settings.py"]

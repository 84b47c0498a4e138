"""Settings that are nearly right take effect, or the user is told why they do not."""

import pytest
from support import WITH_SLIP

import codenat
from codenat import lm
from codenat.sources.settings import Settings, idle_patterns, matcher, parse_settings

pytestmark = pytest.mark.slow

EXCLUDED = 'exclude = ["old"]\n'
PATHS = ["old/sub/a.py", "app/(shop)/$id.tsx", "app/a,b.py", "app/[id].ts"]


@pytest.mark.parametrize(
    "pattern",
    ["./old", "./old/", r".\old", r"old\sub", r"old\sub\*.py", "old\\", "old//sub", "old/./sub"],
)
def test_a_path_may_be_written_as_a_shell_has_it(pattern):
    assert list(filter(matcher([pattern]), [*PATHS, "bold/sub/a.py"])) == ["old/sub/a.py"]


def test_anchors_negations_and_escapes_mean_what_they_do_to_git():
    assert not matcher(["./old"])("lib/old/a.py")
    assert not matcher(["*.py", "!./old/sub/a.py"])("old/sub/a.py")
    assert list(filter(matcher([r"\[id\].ts", r"a\.py"]), PATHS)) == [PATHS[0], PATHS[3]]


@pytest.mark.parametrize(
    ("pattern", "remedy"),
    [
        ("^old/", "regular expression"),
        (r".*\.py$", "regular expression"),
        ("old/.*", "regular expression"),
        ("old|new", "regular expression"),
        ("*.{py,ts}", "a string of its own"),
        ("old, new", "a string of its own"),
        ("old\tests", "write / between folders"),
        (" old", "the space"),
        ("../repo/old", "from the project's root"),
        (".", "for every file"),
        ("Old/**", "case"),
    ],
)
def test_a_pattern_that_cannot_match_gets_a_warning(pattern, remedy):
    [warning] = idle_patterns(Settings(exclude=(pattern,)), PATHS)
    assert repr(pattern) in warning and remedy in warning


def test_sound_patterns_get_no_warning_even_if_nothing_matches():
    patterns = "build", "/dist/", "**/.*", "*.gen.*", "$id.tsx", "a,b.py", "app/(shop)", "# a, b"
    assert list(idle_patterns(Settings(exclude=patterns), PATHS)) == []


@pytest.mark.parametrize("key", ["exclude", "include", "[[overrides]]\npaths"])
def test_a_pattern_that_is_no_pattern_is_named(shop, key):
    shop.write({"codenat.toml": f'{key} = ["old", "[z-a]*.py"]'})
    with pytest.raises(codenat.Error, match=r"'\[z-a\]\*.py' in the settings is wrong \(bad"):
        shop.project.check()


@pytest.mark.parametrize("heading", ["tool.codnat", "tool.Codenat", "tools.codenat", "codenat"])
def test_a_misspelt_section_gets_a_warning(heading):
    settings = parse_settings({"pyproject.toml": f"[{heading}]\r\n{EXCLUDED}"})
    assert settings.warnings == (
        f"[{heading}] in pyproject.toml is not read: did you mean [tool.codenat]?",
    )


def test_the_sections_of_other_tools_get_none():
    names = ["codespell", "codecov", "codegen", "poetry.dependencies.codenat", "codenat"]
    shared = "".join(f"[tool.{name}]\n" for name in names)
    assert parse_settings({"pyproject.toml": shared}) == Settings()
    assert parse_settings({"codenat.toml": "[tool.codenat]\n[[tool.codenat.overrides]]\n"
                           'paths = ["a"]'}).warnings == ()  # fmt: skip


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"codenat.toml": f"[tool.codnat]\n{EXCLUDED}"}, "did you mean [tool.codenat]"),
        ({"codenat.toml": "", "pyproject.toml": f"[tool.codenat]\n{EXCLUDED}"}, "move its"),
        ({".codenat.toml": EXCLUDED}, ".codenat.toml is not read"),
        ({"lib/codenat.toml": EXCLUDED}, "lib/codenat.toml is not read"),
        ({"codenat.toml": 'exclude = ["^old"]'}, "matches no source file"),
    ],
)
def test_every_command_tells_of_settings_without_effect(shop, files, message):
    shop.stage(files)
    project = shop.project
    for result in project.scan(), project.check(), lm.Corpus.read(shop.path):
        [warning] = result.warnings
        assert message in warning


def test_settings_apply_though_git_ignores_them_or_leaves_them_out(shop):
    settings = {"codenat.toml": 'allow = ["shiping_cost"]\n'}
    shop.stage({"basket0.py": WITH_SLIP, ".gitignore": "codenat.toml\n"} | settings)
    project = shop.project
    assert project.scan().findings == project.check().findings == []
    assert project.check_text("basket0.py", WITH_SLIP).findings == []
    shop.commit("Track them", {".gitignore": ""})
    shop.git("sparse-checkout", "set", "--no-cone", "*.py")
    assert not (shop.path / "codenat.toml").exists()
    assert project.scan().findings == project.check(commit="HEAD").findings == []

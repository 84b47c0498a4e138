import resource

import pytest
from support import SLIP_LINE, WITH_SLIP, places

import codenat
from codenat.bugs.findings import threshold
from codenat.bugs.repairs.judge import DESCRIBED
from codenat.languages import language_of
from codenat.lexing import limits
from codenat.lexing.lexer import lex
from codenat.settings import KINDS, Settings

DEEP = "x = " + "(\n" * 20_000 + "1" + ")\n" * 20_000


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (3 << 30, 3 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))


def test_files_past_a_limit_are_named_and_the_rest_is_scanned(shop):
    files = {
        "large.py": ("x = 1\n" * 800_000, "larger than 4 MiB"),
        "line.py": (f"x = {'a' * 100_000}\n", "over 100,000 characters of code on one line"),
        "deep.py": (DEEP, "nested more than 6,000 levels deep"),
        "chain.js": ("x = a" + " +\na" * 20_000, "nested more than 6,000 levels deep"),
        "macro.c": ("#define A \\\n" + "a+b+c+d+e \\\n" * 60_000, "over 500,000 tokens"),
    }
    logo = f'{WITH_SLIP}LOGO = "{"QUJD" * 30_000}"  # {"a" * 200_000}\n'
    shop.write({name: text for name, (text, _) in files.items()} | {"basket0.py": logo})
    report = shop.json("scan", preexec_fn=capped)
    assert {each["path"]: each["reason"] for each in report["skipped"]} == {
        name: reason for name, (_, reason) in files.items()
    }
    assert [each["line"] for each in report["findings"]] == [SLIP_LINE]
    assert "nested more than" in shop.run("tokens", "deep.py").stderr


def test_the_hook_says_which_staged_file_it_could_not_judge(shop):
    shop.stage({"deep.py": DEEP, "vendor/a.py": "x = 1\n", "bundle.js": "var a=1;" * 4000})
    done = shop.run("check")
    assert (done.returncode, done.stdout) == (0, "")
    assert done.stderr == "codenat: deep.py was left out: nested more than 6,000 levels deep\n"


def test_a_table_written_as_one_long_concatenation_is_read():
    rows = ('"' + "\\u4E02" * 8 + '" +\n') * 3000
    assert len(lex(f'class A {{ String a = {rows} ""; }}', language_of("A.java"))) == 6009


def test_the_depth_limit_is_exact():
    def nested(levels):  # A module and a statement stand around the brackets.
        return lex("(" * (levels - 2) + "1" + ")" * (levels - 2), language_of("a.py"))

    assert len(nested(limits.MAX_DEPTH)) == 2 * limits.MAX_DEPTH - 3
    with pytest.raises(codenat.Error, match="nested more than"):
        nested(limits.MAX_DEPTH + 1)


@pytest.mark.parametrize(
    "text",
    ["def f():\n    x\n" + "    # a\n" * 100_000, "x = " + "(\n" * 100_000],
    ids=["in the parser", "in the query"],
)
def test_quadratic_work_is_cut_short(text, monkeypatch):
    monkeypatch.setattr(limits, "SPARE_SECONDS", 0.2)
    monkeypatch.setattr(limits, "SECONDS_A_MEGABYTE", 0)
    with pytest.raises(codenat.Error, match="too much work to parse"):
        lex(text, language_of("a.py"))


def test_search_and_an_editor_go_on_after_a_refusal(shop, monkeypatch):
    shop.write({"deep.py": DEEP})
    project, typed = shop.project, WITH_SLIP.removesuffix("ing_cost\n")
    assert project.search("total")[0].name == "total"
    assert "nested more than" in shop.run("describe", "deep.py:1").stderr
    before = project.complete("basket0.py", typed, len(typed))
    with pytest.raises(codenat.Error, match="nested more than"):
        project.complete("basket0.py", typed + DEEP, len(typed))
    with monkeypatch.context() as patch, pytest.raises(codenat.Error, match="nested more than"):
        patch.setattr(limits, "MAX_DEPTH", 10**6)  # The next keystroke is not even parsed.
        project.complete("basket0.py", typed + DEEP + "x", len(typed))
    assert project.complete("basket0.py", typed, len(typed)) == before != []
    assert places(project.check_text("basket0.py", DEEP)) == []


def test_every_repair_that_can_be_a_finding_is_described():
    lowest = min(threshold(Settings(sensitivity="high"), kind, is_new=True) for kind in KINDS)
    assert lowest >= DESCRIBED

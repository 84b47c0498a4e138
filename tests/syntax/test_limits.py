import itertools
import resource

import pytest
from support import SLIP_LINE, WITH_SLIP, assert_covered, places

import codenat
from codenat import lm
from codenat.detect.candidates import Candidate
from codenat.detect.policy import Policy
from codenat.detect.registry import PAGES
from codenat.detect.selection import margin
from codenat.detect.thresholds import SENSITIVITY, WEAKEST_CANDIDATE
from codenat.pipeline import batches
from codenat.sources.languages import language_of
from codenat.syntax import limits, parser
from codenat.syntax.buffer import Buffer
from codenat.syntax.lexer import lex
from codenat.syntax.stream import Kind

pytestmark = pytest.mark.slow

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
    monkeypatch.setattr(parser, "parser_input", lambda language, source: source)
    with pytest.raises(codenat.Error, match="too much work to parse"):
        lex(text, language_of("a.py"))


@pytest.mark.parametrize("row", ["    # a note\n", "    # it's é\n\n", "#\n"])
def test_a_long_run_of_comments_is_read_like_a_short_one(row):
    def read(count):
        rows = row * count
        text = f'def f(x):\n    y = x\n{rows}    z = """\n{rows}# """ + y\n    return z\n'
        stream = lex(text, language_of("a.py"))
        assert_covered(text, stream)
        assert stream.line[-1] == text.count("\n")
        return [stream.spelling(n) for n in range(len(stream))], stream.role.tolist()

    assert read(20_000) == read(20)


def test_an_editor_follows_a_run_of_comments_as_it_grows():
    buffer = Buffer(language := language_of("a.py"))
    for count in (99, 100, 101, 102, 5000, 99):
        buffer.update(text := "def f(x):\n" + "    # é\n" * count + "    return x\n")
        stream = lex(text, language)
        assert buffer.tokens[:, 0].tolist() == stream.start[stream.kind != Kind.LAYOUT].tolist()


WORDS = "user order price total count index name value item node left right size width cost rate"
NAMES = ["_".join(each) for each in itertools.permutations(WORDS.split(), 4)][::5][:8000]


@pytest.mark.parametrize(
    "text",
    [
        "".join(f"exports.{name} = {n};\n" for n, name in enumerate(NAMES)),
        "function f() {" + "".join(f'g({name}, "{WORDS}");' for name in NAMES[:3000]) + "}",
    ],
    ids=["members of one receiver", "strings on one line"],
)  # fmt: skip
def test_memory_does_not_grow_with_the_square_of_a_file(repo, text):
    def small():
        resource.setrlimit(resource.RLIMIT_DATA, (900 << 20, 900 << 20))

    repo.write({"api.js": text, "codenat.toml": 'include = ["api.js"]'})  # It may look minified.
    report = repo.json("scan", preexec_fn=small)
    assert (report["skipped"], report["summary"]["files"]) == ([], 1)


def test_a_failure_on_one_file_costs_that_file_alone(shop, monkeypatch):
    """No input is known to fail, so one is made to."""
    real = batches.run_detectors

    def failing(context, *options):
        if any(each.path == "basket3.py" for each in context.modules):
            raise MemoryError
        return real(context, *options)

    shop.write({"basket0.py": WITH_SLIP})
    with monkeypatch.context() as patch:
        patch.setattr(batches, "run_detectors", failing)
        report = shop.project.scan(history=False)
    again = shop.project.scan(history=False)
    assert not again.skipped  # The failure is not remembered.
    expected = [line for line in again.lines if line.path != "basket3.py"]
    assert [(each.path, each.reason) for each in report.skipped] == [
        ("basket3.py", "scoring failed on it (out of memory)")
    ]
    assert places(report) == [("basket0.py", SLIP_LINE)]
    assert {(e.path, e.line, e.entropy) for e in report.lines} == {
        (e.path, e.line, e.entropy) for e in expected
    }


def test_search_and_lm_name_the_files_that_they_leave_out(shop):
    shop.write({"deep.py": DEEP, "large.py": "x = 1\n" * 800_000, "vendor/a.py": DEEP})
    expected = [
        "deep.py was left out: nested more than 6,000 levels deep",
        "large.py was left out: larger than 4 MiB",
    ]
    for _ in ("cold", "warm"):
        assert shop.json("search", "total")["warnings"] == expected
    assert shop.json("search", "total", "basket0.py")["warnings"] == []
    assert shop.json("describe", "basket0.py:10")["warnings"][:2] == expected
    assert lm.Corpus.read(shop.path).warnings == expected
    for command in (["train", "."], ["text", "."]):
        done = shop.run("lm", *command, "-o", f"../{command[0]}.out")
        assert done.returncode == 0 and all(each in done.stderr for each in expected)
    assert expected[0] in shop.run("search", "total", "deep.py").stderr
    assert expected[0] in shop.run("scan", "--format", "sarif").stderr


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
    edits = (Candidate(kind, 0, range(1), None, "", []) for kind in PAGES)
    lowest = -max(
        margin(Policy(frozenset(PAGES), shift=SENSITIVITY["high"]), n, is_new=True) for n in edits
    )
    assert lowest >= WEAKEST_CANDIDATE

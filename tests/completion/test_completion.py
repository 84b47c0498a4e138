import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import BASKET, SAMPLES, SLIP_COLUMN, SLIP_LINE, WITH_SLIP, baskets

import codenat
from codenat import lm

START = BASKET.format(n=99)


def ask(method, text, path="new.py", **options):
    """The cursor is at the `¦`, or else at the end."""
    before, _, after = text.partition("¦")
    return method(path, before + after, len(before), **options)


def offered(project, text, path="new.py", **options):
    return [each.text for each in ask(project.complete, text, path, **options)]


def test_the_repository_predicts_a_new_file(shop):
    text = START[: START.index("shipping_cost\n\n    def label")]
    found = ask(shop.project.complete, text, k=3)
    assert (found[0].text, found[0].start, found[0].end) == ("shipping_cost", len(text), len(text))
    assert len(found) == 3
    assert 1 >= sum(each.probability for each in found) > found[0].probability > 0.5
    assert offered(shop.project, "")[0] == "class"
    assert offered(shop.project, text, k=0) == []


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.suffix)
def test_every_language_completes_and_survives_any_cursor(repo, sample):
    text, rng = sample.read_text(), random.Random(0)
    repo.write({f"a{n}{sample.suffix}": text for n in range(3)})
    project, path = repo.project, f"new{sample.suffix}"
    cursor = text.index("amount >") + 2
    [best] = project.complete(path, text[:cursor], cursor, k=1)
    assert text[: best.start] + best.text == text[: cursor + 4]
    for _ in range(60):
        offset = rng.randrange(len(text) + 1)
        buffer = text[:offset] + rng.choice(["", text[offset:], '"', ")]}"])
        line = project.complete_line(path, buffer, offset)
        found = project.complete(path, buffer, offset)
        assert sorted(found, key=lambda each: -each.probability) == found
        for each in [*found, *[line] * bool(line)]:
            assert each.start <= offset <= each.end <= len(buffer)
            assert not set(each.text) & set("…\n") and "<new line>" not in each.text


def test_prefixes_come_before_abbreviations(repo):
    repo.write({"a.py": "shopping_cart = setColour = 1\n" * 20 + "scale = Scheme = other = 2\n"})
    found = offered(repo.project, "sc")
    assert found[:2] == ["scale", "Scheme"]
    assert sorted(found[2:]) == ["setColour", "shopping_cart"]
    assert offered(repo.project, "zq") == []
    assert offered(repo.project, "def f():\n    retu") == ["return"]


def test_the_rest_of_a_word_is_replaced_only_by_itself(shop):
    ends = {each.text: each.end for each in ask(shop.project.complete, "s¦um")}
    assert (ends["sum"], ends["self"]) == (3, 1)


def test_the_stored_version_is_left_out_and_the_buffer_counts(shop):
    shop.write({"own.py": "zebra_stored = 1\n"})
    project = shop.project
    assert offered(project, "ze") == ["zebra_stored"]
    assert offered(project, "ze", "own.py") == []
    text = "zebra_above = 1\nprint(ze¦)\nzebra_below = 2\n"
    assert sorted(offered(project, text, "own.py")) == ["zebra_above", "zebra_below"]


def test_names_in_reach_come_first(shop):
    text = (
        "def first(alpha_one):\n    return alpha_one + alpha_one\n\n\n"
        "def second(alpha_two):\n    def inner(alpha_six):\n        return alpha_six\n\n"
        "    return al"
    )
    assert offered(shop.project, text)[0] == "alpha_two"


def test_a_receivers_own_members_come_first(repo):
    kinds = {"Kettle": "boil_water", "Violin": "play_tune"}
    for kind, method in kinds.items():
        repo.write(
            {f"{kind.lower()}s.py": f"class {kind}:\n    def {method}(self):\n        pass\n"}
        )
        for n in range(3):
            repo.write({f"{kind}{n}.py": f"def use():\n    v{n} = {kind}()\n    v{n}.{method}()\n"})
    for kind, method in kinds.items():
        assert offered(repo.project, f"def go():\n    thing = {kind}()\n    thing.")[0] == method


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".py", "x = 1  # the se"),
        (".py", "x = 1  # the "),
        (".py", 'x = "these are se¦"\n'),
        (".py", 'x = "these are se'),
        (".py", 'x = f"these {x} are se¦"\n'),
        (".py", 'x = f"these are ¦{x}"\n'),
        (".py", 'def f():\n    """Doc\n    se'),
        (".py", 'def f():\n    """Doc\n    se¦\n    """\n'),
        (".py", "x = 12"),
        (".java", "class A { /* some\n cl"),
        (".java", "class A { /** cl¦ */ }"),
        (".js", "let a = `some\n le"),
        (".c", "int a; // in"),
    ],
)
def test_nothing_is_offered_in_comments_and_long_strings(shop, suffix, text):
    assert offered(shop.project, text, f"new{suffix}") == []
    assert ask(shop.project.complete_line, text, f"new{suffix}") is None


@pytest.mark.parametrize(
    ("suffix", "text", "first"),
    [
        (".py", 'x = "caf', '"café"'),
        (".py", 'x = "caf¦"\n', '"café"'),
        (".py", 'x = f"it is {self.shi', "shipping_cost"),
        (".py", "# A remark.\nx = )(] self.shi", "shipping_cost"),
        (".py", "\ufeffx = 1\r\ny = '😀'\r\nself.shi¦\r\n", "shipping_cost"),
        (".js", "let price; let a = `it is ${pri", "price"),
        (".java", "class A { /* a */ ret", "return"),
        (".rs", "fn f<'a>(price: &'a str) { pri", "price"),
        (".php", "<?php $price = 1; echo $", "$price"),
        (".rb", "@price = 1\nputs @", "@price"),
    ],
)
def test_code_beside_those_is_completed(shop, suffix, text, first):
    [found] = ask(shop.project.complete, text, f"new{suffix}", k=1)
    whole = text.replace("¦", "")
    assert found.text == first
    assert first.startswith(whole[found.start : found.end].rstrip('"'))
    assert whole[found.end :] in ("", "\n", "\r\n")


@pytest.mark.parametrize(
    ("usage", "typed", "rest"),
    [
        ("total = add(prices[0], rate=-1)", "total = ", "add(prices[0], rate=-1)"),
        ("total=add( prices[0],rate = -1 )", "total=ad", "add( prices[0],rate = -1 )"),
        ("total = add(prices, rate)", "total =", " add(prices, rate)"),
        ("total = add(prices, rate)", "total = add(¦)\n", "prices, rate"),
        ('total = add("a rather long string")', "total = ", None),
    ],
)
def test_a_line_is_balanced_and_spaced_as_the_repository_has_it(repo, usage, typed, rest):
    head = "import prices\nimport rate\ndef f():\n    "
    repo.write({f"a{n}.py": f"{head}{usage}\n    return total\n" for n in range(30)})
    found = ask(repo.project.complete_line, head + typed)
    assert (found and found.text) == rest


def test_commas_are_spaced_as_the_callee_has_them_and_a_bracket_alone_is_no_offer(repo):
    text = "void f() {\n" + "    put(a, b);\n" * 3 + "    log(c,d);\n}\n"
    repo.write({f"a{n}.c": text for n in range(30)})
    assert ask(repo.project.complete_line, text[: text.index("c,d")], "b.c").text == "c,d);"
    assert ask(repo.project.complete_line, text[: text.index("log") + 3] + "(c,d)", "b.c") is None


def test_a_line_ends_where_the_repository_breaks_it(repo):
    body = "    if (ready(a, b)) {\n      go(a);\n      stop(b);\n    }\n"
    text = "class A {\n  void f() {\n" + body + "  }\n}\n"
    repo.write({f"A{n}.java": text for n in range(30)})
    for start, rest in (("go", "go(a);"), ("if", "if (ready(a, b))")):
        assert ask(repo.project.complete_line, text[: text.index(start)], "B.java").text == rest


def test_no_line_is_offered_when_unsure(repo):
    repo.write({f"a{n}.py": f"total = name{n}(other{n})\n" for n in range(30)})
    assert ask(repo.project.complete_line, "total = ") is None


def test_changes_on_disk_are_followed(shop):
    project = shop.project
    assert offered(project, "ze") == []
    shop.write({"deep/down/zoo.py": "zebra = 1\n"})
    assert offered(project, "ze") == ["zebra"]
    shop.write({"deep/down/zoo.py": "zero_point = 1\n"})
    assert offered(project, "ze") == ["zero_point"]
    shop.write({"codenat.toml": 'exclude = ["deep/"]\n'})
    assert offered(project, "ze") == []


def test_typing_a_line_gives_the_answers_of_fresh_requests(shop):
    project, text = shop.project, (shop.path / "basket0.py").read_text()
    ends = range(len(text) - 40, len(text))
    typed = [project.complete("basket0.py", text[:end], end) for end in ends]
    for end, answer in zip(ends, typed, strict=True):
        project.complete("basket0.py", text[:end], 0)
        assert project.complete("basket0.py", text[:end], end) == answer


def test_threads_get_the_answers_of_one(shop):
    project, cuts = shop.project, range(20, len(START), 7)

    def work(cut):
        return project.complete(f"new{cut % 2}.py", START[:cut], cut)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, cuts)) == list(map(work, cuts))


@pytest.mark.parametrize(
    ("kind", "options"), [("ngram", {}), ("lstm", {"hidden": 32, "epochs": 30})]
)
def test_a_saved_model_supplies_what_the_repository_lacks(repo, tmp_path, kind, options):
    repo.write({"a.py": "import os\n"})
    text = ["import zebra <new_line> zebra . gallop ( )"] * 5 + ["import os", "import zebra"]
    lm.train(text, kind, **options).save(tmp_path / "m.model")
    project = codenat.Project(repo.path, model=tmp_path / "m.model")
    assert "gallop" not in offered(repo.project, "import zebra\nzebra.")
    assert "gallop" in offered(project, "import zebra\nzebra.")
    assert offered(project, "import zebra\nzebra.ga") == ["gallop"]


def test_a_buffer_is_checked_in_place_of_its_file(shop):
    for path, text in (
        ("basket0.py", WITH_SLIP),
        ("new.py", "\ufeff" + WITH_SLIP.replace("\n", "\r\n")),
    ):
        [finding] = shop.project.check_text(path, text).findings
        assert (finding.path, finding.line, finding.column) == (path, SLIP_LINE, SLIP_COLUMN)
    shop.write({"basket0.py": WITH_SLIP})
    assert shop.project.check_text("basket0.py", baskets()["basket0.py"]).findings == []
    assert shop.project.check_text("new.py", "").lines == []


@pytest.mark.parametrize(
    ("path", "text", "offset", "message"),
    [
        ("a.txt", "", 0, "no language"),
        ("../a.py", "", 0, "outside"),
        ("a.py", "abc", 4, "from 0 to 3"),
        ("a.py", "abc", -1, "from 0 to 3"),
        pytest.param("a.py", " " * 5_000_000, 0, "larger than 4 MiB", id="large"),
    ],
)
def test_bad_questions(shop, path, text, offset, message):
    with pytest.raises(codenat.Error, match=message):
        shop.project.complete(path, text, offset)


def test_the_command(shop):
    assert shop.run("complete", "basket1.py:10:38", "--top", 1).stdout.split()[1] == "shipping_cost"
    [line] = shop.json("complete", "basket1.py:10:16", "--line")["completions"]
    assert line["text"] == "sum(prices) + self.shipping_cost"
    for place, message in (
        ("basket1.py:99:1", "no line 99"),
        ("basket1.py:2:5", "no column 5"),
        ("basket1.py:2", "not a place"),
        ("gone.py:1:1", "cannot read"),
    ):
        done = shop.run("complete", place)
        assert done.returncode == 2
        assert message in done.stderr


@pytest.mark.parametrize(
    ("text", "owner", "usual"),
    [
        ("parts = []\nparts.", list, "append"),
        ('def f():\n    s = "abc"\n    return s.', str, "split"),
        ('s = "abc"\nprint(f"a {s.', str, "split"),
        ('x = ", ".', str, "join"),
        ("import os.", type("os", (), {"path": 1}), "path"),
    ],
)
def test_a_known_receiver_offers_its_members_alone_and_the_special_ones_last(
    shop, text, owner, usual
):
    names = offered(shop.project, text, k=200)
    assert usual in names[:10] and set(names) <= set(dir(owner))
    assert names == sorted(names, key=lambda name: name.startswith("__"))


def test_a_line_that_would_not_parse_is_not_offered(repo):
    habit = "def visit{n}(self, entry):\n    return entry\n\n\n"
    repo.commit("Add", {f"m{m}.py": habit.format(n="") * 9 for m in range(9)})
    assert ask(repo.project.complete_line, "def visit(self, ").text == "entry):"
    line = ask(repo.project.complete_line, "def f(self):\n    visit(self, ")
    assert line is None or line.text == "entry)"

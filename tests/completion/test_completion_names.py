"""Completion offers what the semantic model knows."""

import pytest
from support import SAMPLES

import codenat
from codenat.completion.skeleton import STAND_IN, Purpose, skeleton

PYTHON = {
    "shop/__init__.py": "",
    "shop/base.py": (
        "class Base:\n    def weigh(self, parcel, in_grams=False):\n        return parcel\n\n"
        "    def archive(self):\n        self.archived = True\n"
    ),
    "shop/rates.py": "def convert(amount, currency='EUR'):\n    return amount\n",
    # The counts tie these receivers to members that the ones below lack.
    "other.py": "def f(self, rates, cart):\n" + "    self.flush(rates.lookup(cart.empty()))\n" * 30,
}
CART = "from shop.base import Base\n\n\nclass Cart(Base):\n    def __init__(self):\n"
CART += "        self.items = []\n\n    def add(self):\n        "
OTHERS = {
    "lib/Till.java": "package lib;\npublic class Till { public void ring() {} }\n",
    "web/till.ts": "export function ring() {}\nfunction hidden() {}\n",
    "go.mod": "module example.org/m\n",
    "till/till.go": "package till\n\nfunc Ring() {}\n",
    "till.h": "struct till { int ring; };\n",
}


def offered(project, text, path="new.py"):
    before, _, after = text.partition("¦")
    return [each.text for each in project.complete(path, before + after, len(before))]


@pytest.fixture
def project(repo):
    repo.write(PYTHON | OTHERS)
    return repo.project


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("from shop import rates\n\nrates.", {"convert"}),
        ("from shop.rates import ", {"convert"}),
        ("from shop.", {"base", "rates"}),
        ("import shop.r", {"rates"}),
        (CART + "self.", {"items", "add", "weigh", "archive", "archived"}),
        (
            CART + "if len(self.¦\n\n    def pay(self):\n        pass\n",
            {"items", "add", "weigh", "archive", "archived", "pay"},
        ),
        (CART + "self.weigh(1, in_", {"in_grams"}),
        (CART + "pass\n\n    def arc", {"archive"}),
        ("from shop.base import Base\n\ncart = Base()\ncart.", {"weigh", "archive", "archived"}),
        ("import os\n\nos.path.splitd", {"splitdrive"}),
    ],
)
def test_the_first_name_exists(project, text, first):
    assert offered(project, text)[0] in first


@pytest.mark.parametrize(
    ("path", "text", "name"),
    [
        ("app/A.java", "import lib.Till;\nclass A {\n  void f(Till t) {\n    t.", "ring"),
        ("web/a.ts", "import * as till from './till'\nif (till.", "ring"),
        ("a.go", 'package a\n\nimport "example.org/m/till"\n\nfunc f() {\n\ttill.', "Ring"),
        ("a.c", '#include "till.h"\nint f(struct till *t) {\n    return t->', "ring"),
    ],
)
def test_members_in_other_languages(project, path, text, name):
    assert offered(project, text, path)[0] == name


@pytest.mark.parametrize(
    ("module", "own", "imported"),
    [
        ("os.path", "join", "sys"),
        ("json", "decoder", "codecs"),
        ("os", "stat", "abc"),
        ("random", "random", "_bisect"),
    ],
)
def test_a_standard_module_does_not_offer_the_modules_that_it_imports(
    project, module, own, imported
):
    text = f"import {module}\n\n{module}."
    names = [each.text for each in project.complete("new.py", text, len(text), k=1000)]
    assert own in names and imported not in names


def test_a_member_at_the_start_of_a_line(project):
    assert offered(project, "import * as till from './till'\ntill.\n", "web/a.ts")[0] == "ring"


def test_a_name_that_is_certainly_absent_is_not_offered_however_usual(project):
    assert offered(project, "from shop import rates\n\nrates.look") == []
    assert offered(project, "def g(rates):\n    rates.look") == ["lookup"]
    dynamic = CART.replace("self.items = []", "setattr(self, name, 1)")
    assert offered(project, CART + "self.flu") == []
    assert offered(project, dynamic + "self.flu") == ["flush"]


@pytest.mark.parametrize(
    ("body", "first"),
    [
        ("self.", "colour"),
        ("self.colour = self.mixed(colour)\n        self.shade = self.mi", "mixed"),
    ],
)
def test_a_member_that_the_class_is_about_to_get_is_offered(repo, body, first):
    heading = "class {}:\n    def cap(self):\n        pass\n\n    def __init__(self, {}):\n        "
    for name in ("width", "depth", "label"):
        repo.write({f"{name}.py": heading.format(name.title(), name) + f"self.{name} = {name}\n"})
    assert offered(repo.project, heading.format("Pen", "colour") + body)[0] == first


@pytest.mark.parametrize(
    "statement", ["head, {} = rows", "return [(head, {}) for head, tail in rows]"]
)
def test_a_name_that_the_statement_is_about_to_bind_does_not_step_back(repo, statement):
    repo.write({"a.py": f"def f(rows):\n    {statement.format('tail')}\n\n\n" * 40})
    text = f"def g(rows):\n    {statement.partition('{')[0]}"
    assert offered(repo.project, text)[0] == "tail"


@pytest.mark.parametrize(
    ("path", "text"),
    [("new.py", 'label = f"no. {count}"\n'), ("new.js", "const label = `no. ${count}`\n")],
)
def test_the_line_after_a_string_that_ends_in_an_interpolation_is_completed(project, path, text):
    assert "label" in offered(project, text + "la", path)
    assert any(map(str.isidentifier, offered(project, text, path)))


def test_a_bare_name_that_nothing_defines_steps_back(repo):
    repo.write({"a.py": "def f():\n" + "    return total_cost\n" * 40})
    text = "def g(total):\n    pass\n\n\ndef f(tonnes):\n    return to"
    assert offered(repo.project, text.replace("total", "x"))[:2] == ["tonnes", "total_cost"]
    assert offered(repo.project, "def f():\n    return to") == ["total_cost"]


def test_a_dependency_offers_names_that_the_repository_has_not_used(repo):
    site = ".venv/lib/python3.11/site-packages"
    repo.write(
        {
            ".gitignore": ".venv/\n",
            "a.py": "import mail\n",
            f"{site}/mail/__init__.py": "def post_letter(address, stamped=True): ...\n",
            f"{site}/mail-1.0.dist-info/RECORD": "mail/__init__.py,,\n",
        }
    )
    assert offered(repo.project, "import mail\nmail.")[0] == "post_letter"
    assert offered(repo.project, "import mail\nmail.post_letter(a, sta")[0] == "stamped"
    without = codenat.Project(repo.path, dependencies=False)
    assert "post_letter" not in offered(without, "import mail\nmail.")


def test_the_members_follow_the_files_and_the_buffer(repo):
    repo.write(PYTHON)
    project, text = repo.project, "from shop import rates\n\nrates."
    assert offered(project, text)[0] == "convert"
    repo.write({"shop/rates.py": "def exchange(amount):\n    return amount\n"})
    project._completer.indexes._next_look = 0
    assert offered(project, text)[0] == "exchange"
    own = "class Base:\n    def only(self):\n        self."
    assert not {"weigh", "archive"} & {*offered(project, own, "shop/base.py")[:1]}


def skeleton_at(project, path, text, offset, purpose=Purpose.BARE_NAME):
    found = project._completer._context(project._indexed(path, text), offset)
    if not found:
        return None
    context = found[0]
    return skeleton(
        context.source, context.outline, context.after, context.language, context.words, purpose
    )


def test_a_skeleton_keeps_what_defines_members_and_closes_the_statement(project):
    text = CART.replace("= []", "= []\n        print(1)") + "if f(a[self."
    assert skeleton_at(project, "a.py", text, len(text))[
        0
    ] == f"{CART}if f(a[self.{STAND_IN}]):\n".replace("[]\n\n", "[]\n")


CROWDED = """\
import os
from shop import rates
from shop.base import Base

LIMITS = {
    "low": 1,
    "high": Base(),
}


@os.cached
def spare(): ...


def make(size, colour=None) -> "Cart":
    return Cart()


class Shelf(Base):
    def stock(self, count): ...


class Cart(Base):
    def __init__(self, owner):
        self.base = Base()

    @property
    def total(self, tax=0):
        self.seen = True

    async def pay(self, other: "Shelf"):
        options = {
            "fast": True,
        }
        cart = make(1)
        ¦


class Gift(Cart):
    def wrap(self): ...
"""


def test_a_skeleton_leaves_out_what_the_cursors_names_do_not_lead_to(project):
    before, after = CROWDED.replace("¦", "rates.convert(¦").split("¦")
    short, _ = skeleton_at(project, "a.py", before + ")" + after, len(before), Purpose.ARGUMENT)
    kept = {"rates", "Base", "Cart", "Shelf"}
    assert {
        n for n in [*kept, "Gift", "os", "LIMITS", "make", "total", "options", "fast"] if n in short
    } == kept


@pytest.mark.parametrize(
    "typed",
    [
        *("self.¦", "self.base.¦", "cart.¦", "other.¦", "rates.¦", "Shelf().¦", "os.path.¦"),
        *("make(¦)", "self.total(¦)", "Cart(¦)", "other.stock(¦)", "x = {\n  1: cart.¦\n}"),
        "@rates.¦\n        def inner(): ...",
    ],
)
@pytest.mark.parametrize("is_cut", [False, True])
def test_a_short_skeleton_offers_what_a_whole_one_does(project, typed, is_cut):
    before, after = CROWDED.replace("¦", typed).split("¦")
    draft = project._indexed("a.py", before + after * (not is_cut))
    context = project._completer._context(draft, len(before))[0]

    def told(offer):
        names = offer.signature and [each.name for each in offer.signature.parameters]
        return set(offer.members), names, typed == "self.¦" and offer.excludes("wrap")

    assert told(context.resolution) == told(context.bare_resolution)
    assert any(told(context.resolution))


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.suffix)
def test_a_skeleton_holds_the_cursors_line_wherever_that_is(repo, sample, rng):
    text, project = sample.read_text(), repo.project
    ends = [n + 1 for n, each in enumerate(text) if each in ".( "]
    found = 0
    for offset in rng.sample(ends, 25):
        if made := skeleton_at(
            project, sample.name, text[:offset] + rng.choice(["", text[offset:]]), offset
        ):
            short, at = made
            assert short[at:].startswith(STAND_IN)
            assert text[text.rfind("\n", 0, offset) + 1 : offset].startswith(
                short[short.rfind("\n", 0, at) + 1 : at]
            )
            found += 1
    assert found > 5

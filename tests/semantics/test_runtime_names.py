"""Names that exist though no definition shows them, and the slips beside them that do not."""

import pytest

pytestmark = pytest.mark.slow

GETTEXT = 'import gettext\ngettext.install("shop", names=["npgettext"])\n'
LOOP = 'import builtins\nfor name in ["audit_log"]:\n    setattr(builtins, name, print)\n'
USER = "def report(rows):\n    return NAME(rows)\n"
SCRIPT = "export function report(rows) {\n  return NAME(rows);\n}\n"
RECEIPT = "class Receipt\n  def initialize; end\n  def totals = 1\n  def report = NAME\nend\n"

# What sets a name, the file that uses it, and the name.
SET_ELSEWHERE = {
    "gettext": ({"setup.py": GETTEXT}, "use.py", USER, "npgettext"),
    "builtins": ({"a.py": "import builtins as b\nb.audit_log = 1\n"}, "use.py", USER, "audit_log"),
    "builtins in a loop": ({"a.py": LOOP}, "use.py", USER, "audit_log"),
    "builtins by key": ({"a.py": '__builtins__["audit_log"] = 1\n'}, "use.py", USER, "audit_log"),
    "into a module": ({"a.py": "import use\nuse.audit_log = 1\n"}, "use.py", USER, "audit_log"),
    "globalThis": (
        {"a.js": "Object.assign(globalThis, { auditLog() {} });\n"},
        "use.js",
        SCRIPT,
        "auditLog",
    ),
    "window by key": ({"a.js": 'window["auditLog"] = 1;\n'}, "use.js", SCRIPT, "auditLog"),
    "a prototype": (
        {"a.js": 'Object.defineProperty(Till.prototype, "total", { value: 1 });\n'},
        "use.js",
        "class Till {\n  constructor() {}\n  totals() {\n    return this.NAME;\n  }\n}\n",
        "total",
    ),
    "class_eval": ({"a.rb": "Receipt.class_eval { def total = 1 }\n"}, "use.rb", RECEIPT, "total"),
    "a mixin": (
        {"a.rb": "Receipt.include(Sums)\n", "b.rb": "module Sums\n  def total = 1\nend\n"},
        "use.rb",
        RECEIPT,
        "total",
    ),
    "sys.modules": (
        {
            "tools/__init__.py": "LIMIT = 1\n",
            "tools/rates.py": "RATE = 1\n",
            "a.py": 'import sys\nsys.modules["tools.rate"] = sys\n',
        },
        "use.py",
        "from tools.NAME import RATE\n",
        "rate",
    ),
}


def found(repo):
    return [(each.path, each.found) for each in repo.project.check().findings]


@pytest.mark.parametrize(
    ("setting", "path", "text", "name"), SET_ELSEWHERE.values(), ids=SET_ELSEWHERE
)
def test_a_name_is_excused_only_by_the_file_that_sets_it(repo, setting, path, text, name):
    repo.commit("Start", setting)
    repo.stage({path: text.replace("NAME", name)})
    assert found(repo) == []
    slip = f"{name[:-1]}sx" if name == "rate" else f"{name}z"
    repo.stage({path: text.replace("NAME", slip)})
    assert found(repo) == [(path, slip)]


@pytest.mark.parametrize(
    "opening",
    [
        "from pkgutil import extend_path\n__path__ = extend_path(__path__, __name__)\n",
        '__import__("pkg_resources").declare_namespace(__name__)\n',
        'LIMIT = 1\n__path__.append("plugins")\n',
        "import plugins\n__getattr__ = plugins.finder(__name__)\n",
    ],
)
def test_a_package_may_have_modules_that_its_folder_lacks(repo, opening):
    repo.commit("Start", {"tools/__init__.py": opening, "tools/rates.py": "RATE = 1\n"})
    repo.stage({"use.py": "import tools.rate\nfrom tools import rate\n"})
    assert found(repo) == []
    repo.stage({"tools/__init__.py": "LIMIT = 1\n"})
    assert found(repo) == [("use.py", "rate")] * 2


MODULE = "def total_mass(box):\n    return box\n", "from old import total_mass\n"
RUBY = "class Box\n  def total_mass = 1\n  # MORE\nend\n", "Box.new.total_mass\n"
PHP = (
    "<?php\nclass Box {\n  function total_mass() {}\n  # MORE\n}\n",
    "<?php\nfunction weigh(Box $box) { $box->total_mass(); }\n",
)
EXPORTS = "exports.total_mass = () => 1;\n", 'const old = require("./old.js");\nold.total_mass();\n'
SWIFT = (
    "struct Box {\n  var total_mass: Int\n  // MORE\n}\n",
    "func weigh(box: Box) -> Int { return box.total_mass }\n",
)
HEADER = "int total_mass;\n", '#include "old.h"\nint weigh(void) { return total_mass; }\n'


@pytest.mark.parametrize(
    ("suffix", "program", "shim"),
    [
        ("py", MODULE, "def __getattr__(name):\n    return gross_mass\n"),
        ("py", MODULE, 'globals()["total_mass"] = gross_mass\n'),
        ("py", MODULE, "from masses import *\n"),
        ("rb", RUBY, "def method_missing(name) = gross_mass"),
        ("rb", RUBY, "def_delegator :self, :gross_mass, :total_mass"),
        ("php", PHP, "function __call($name, $arguments) {}"),
        ("php", PHP, "use OldNames;"),
        ("js", EXPORTS, 'Object.defineProperty(exports, "total_mass", { value: 1 });\n'),
        ("swift", SWIFT, "subscript(dynamicMember name: String) -> Int { 1 }"),
        ("h", HEADER, "DECLARE_MASS(total);\n"),
    ],
)
def test_an_old_name_that_is_still_served_is_not_stale(repo, suffix, program, shim):
    definition, use = program
    repo.commit("Start", {f"old.{suffix}": definition, f"use.{suffix}": use})
    renamed = definition.replace("total_mass", "gross_mass")
    repo.stage({f"old.{suffix}": renamed})
    assert found(repo) == [(f"use.{suffix}", "total_mass")]
    before, marker, after = renamed.replace("//", "#").partition("# MORE")
    repo.stage({f"old.{suffix}": before + shim + after if marker else renamed + shim})
    assert found(repo) == []


@pytest.mark.parametrize(
    ("path", "program", "same", "fewer"),
    [
        (
            "a.go",
            "package p\nfunc tint([_ string, _ int]) {}\nfunc paint() { tint(name(), 1) }\n",
            "string, int",
            "_ string",
        ),
        (
            "a.go",
            "package p\nfunc tint([a, b int]) {}\nfunc paint() { tint(2, 1) }\n",
            "int, ...int",
            "int",
        ),
        (
            "src/lib.rs",
            "fn tint([a: Pair, b: i32]) {}\nfn paint(pair: Pair) { tint(pair, 1) }\n",
            "whole @ Pair(..): Pair, ref b: i32",
            "_: Pair",
        ),
    ],
)
def test_a_parameter_without_a_plain_name_keeps_its_place(repo, path, program, same, fewer):
    head, _, rest = program.partition("[")
    parameters, _, tail = rest.partition("]")
    repo.commit("Start", {path: head + parameters + tail})
    repo.stage({path: head + same + tail})
    assert (path, "tint") not in found(repo)
    repo.stage({path: head + fewer + tail})
    assert (path, "tint") in found(repo)


@pytest.mark.parametrize("path", ["lamp.c", "lamp.hpp"])
@pytest.mark.parametrize(
    ("plain", "marked"),
    [
        ("enum Mode", "enum PACKED Mode"),
        ("enum Mode {", "enum Mode ALIGNED(2) {"),
        ("struct Lamp {", "struct API ALIGNED(8) Lamp {"),
    ],
)
def test_a_macro_in_the_head_of_a_type_removes_nothing(repo, path, plain, marked):
    text = (
        "typedef enum Mode { MODE_DARK, MODE_BRIGHT } Mode;\nstruct Lamp { int watts; };\n"
        "int load(struct Lamp *lamp, Mode mode) { return mode == MODE_DARK ? 0 : lamp->watts; }\n"
    )
    repo.commit("Start", {path: text})
    repo.stage({path: text.replace(plain, marked)})
    assert found(repo) == []

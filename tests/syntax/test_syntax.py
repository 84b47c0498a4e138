"""The tables that one parse yields, and the documents that they refer to."""

import numpy as np
import pytest

from codenat.sources.documents import Document
from codenat.sources.languages import language_of
from codenat.syntax.lexer import lex
from codenat.syntax.stream import Kind, Role, token_id
from codenat.syntax.structure import AnalysedBatch
from codenat.syntax.tables import Flag


def analysed(text, suffix=".py"):
    language = language_of(f"a{suffix}")
    return AnalysedBatch([lex(text, language)], language)


def spans(code, first, stop):
    return [" ".join(map(code.spelling, range(a, b))) for a, b in zip(first, stop, strict=True)]


def test_names_resolve_by_scope():
    code = analysed(
        "import os\nlimit = 1\n"
        "class A:\n    size = 2\n    def f(self, n=size):\n"
        "        return size, limit, n, os, A, f, [n for n in n]\n"
    )
    line = np.flatnonzero((code.line == 6) & (code.kind == Kind.NAME))
    defined_on = code.line[code.bindings.first[code.bindings.of[line]]]
    assert defined_on.tolist()[:-1] == [0, 2, 5, 1, 3, 0, 6, 6]


def test_a_java_method_sees_its_class_and_not_a_closed_block():
    code = analysed(
        "class A {\n int size;\n void f(int n) {\n { long m; }\n g(size, n, m); } }", ".java"
    )
    size, n, m = code.bindings.of[code.invocations.head]
    assert min(size, n) >= 0 > m
    assert code.bindings.type[size] == code.bindings.type[n] != 0


def test_calls_have_arguments_with_heads():
    code = analysed("f(a.b, g(c, [d, e]), key=1,)\nh()\n")
    calls, spelled = code.invocations, np.array(code.words.spellings)[code.word]
    rows = zip(
        spelled[calls.callee], calls.index, spelled[calls.head], calls.is_keyword, strict=True
    )
    assert list(rows) == [
        ("f", 0, "b", False),
        ("f", 1, "g", False),
        ("f", 2, "1", True),
        ("g", 0, "c", False),
        ("g", 1, "[", False),
    ]


@pytest.mark.parametrize(
    ("suffix", "text", "first"),
    [
        (".py", "f(lambda a, b: a, z)", "lambda a , b : a"),
        (".java", "class A { int x = f(new M<K, V>(), z); }", "new M < K , V > ( )"),
        (".cs", "class A { int x = f(new M<K, V>(), z); }", "new M < K , V > ( )"),
        (".rs", "fn g() { f(|a, b| a, z); }", "| a , b | a"),
        (".ts", "f(x as M<K, V>, z);", "x as M < K , V >"),
    ],
)
def test_only_a_comma_between_arguments_parts_them(suffix, text, first):
    code = analysed(text, suffix)
    assert spans(code, code.arguments.first, code.arguments.stop) == [first, "z"]


@pytest.mark.parametrize(
    "text",
    [
        "class Own:\n    class Meta: pass\n    def __init__(self, size): pass\n",
        "class Own[T]:\n    def __init__(self, size): pass\n",
    ],
)
def test_a_constructor_belongs_to_the_class_around_it(text):
    code = analysed(text)
    assert list(map(code.spelling, code.signatures.owner)) == ["Own"]


def test_an_import_binds_its_alias_alone():
    code = analysed("import numpy as np\nimport os.path\nfrom a import b as c\nuse\n")
    names = ["numpy", "np", "os", "path", "a", "b", "c"]
    ids = np.array(list(map(token_id, names)), np.uint64)
    bound = code.bindings.resolve(np.full(len(names), code.size - 2), ids) >= 0
    assert np.array(names)[bound].tolist() == ["np", "os", "c"]


# Each defines `own`, and reads it, in a way that is easily missed.
UNUSUAL = [
    (".py", "def f(rows):\n    if all((own := row) for row in rows):\n        print(own)\n"),
    (".py", "def first[own](items: list[own]): return items\n"),
    (".py", "def f():\n    own = 1\n    def g():\n        nonlocal own\n        print(own)\n"),
    (".js", "function f(ok) { while (ok) { var own = 2; } use(own); }"),
    (".js", "function f(props) { const own = props.tag; return <own.Item/>; }"),
    (".js", "function f() { const own = 1; return { own }; }"),
    (".ts", "enum Level { own = 1, next = own }"),
    (".ts", "function f() { using own = lock(); use(own); }"),
    (".rb", "def f(row)\n  case row\n  in {own:} then puts(own)\n  end\nend\n"),
    (".rb", "def f(line)\n  /(?<own>\\w+)/ =~ line\n  puts(own)\nend\n"),
    (".rb", "def f(own)\n  build(own:)\nend\n"),
    (".php", "<?php function f() { $own = 2; return compact('own'); }"),
    (".php", "<?php function f() { $own['x'][] = 2; return $own; }"),
    (".go", "package p\nfunc f() { own := 3; use(map[int]bool{own: true}) }"),
    (".rs", 'fn f() { let own = 3; print!("{own:>4}"); }'),
    (".rs", "fn f() { assert!(rows.iter().any(|own| own.ok)); }"),
    (".c", "typedef int own[2]; own pair;"),
    (".c", "int f(void) { MAYBE_UNUSED int own = 1; return own; }"),
    (".cpp", "template<class... own> void f(own... rest) { g(rest...); }"),
    (".cs", "class A { void F() { if (Get() is { } own) Use(own); } }"),
]


@pytest.mark.parametrize(("suffix", "text"), UNUSUAL)
def test_unusual_definitions_and_reads(suffix, text):
    stream = lex(text, language_of(f"a{suffix}"))
    table = stream.definitions
    row = next(n for n, name in enumerate(table.name) if stream.name(name).lstrip("$") == "own")
    assert table.reads[table.binding[row]] > 0 or table.flags[row] & Flag.EXPORTED
    is_use = stream.spelled(stream.name(table.name[row])) & (stream.role != Role.KEY)
    assert (stream.binding[is_use] >= 0).all()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_an_edit_is_written_back_and_nothing_else_changes(encoding, ending, rng):
    def saved(text):
        return text.replace("\n", ending).encode(encoding)

    for _ in range(30):
        text = "".join(rng.choices("ab é中😀\n", k=20)) + "\n"
        start, end = sorted(rng.choices(range(len(text)), k=2))
        document = Document(saved(text))
        assert document.text == text
        assert document.replaced(start, end, "x\ny") == saved(f"{text[:start]}x\ny{text[end:]}")


def test_bytes_that_are_not_utf8_survive_an_edit():
    document = Document(b"a = 'caf\xe9'\r\nbb = 1\n")
    start = document.text.index("bb")
    assert document.is_misread
    assert document.replaced(start, start + 2, "c") == b"a = 'caf\xe9'\r\nc = 1\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.py", "class A:\n def f(self, x):\n  self.a, *self.b = x\n  [0 for self.c in x]\n"),
        ("a.js", "class A { f(x) { [this.a = 1, ...this.b] = x; for (this.c of x) {} } }"),
        ("a.ts", "class A { f(x) { [this.a = 1, ...this.b] = x; for (this.c of x) {} } }"),
        ("a.rb", "def f(x)\n (@a, *@b), y = x\nrescue => @c\nend\n"),
        ("a.rb", "def f(x)\n for @a in x do end\n @b, *@c = x\nend\n"),
        ("a.php", "<?php [$this->a] = $x; $this->b ??= 1; $this->c =& $x;"),
        ("a.php", "<?php foreach ($x as $this->a => $this->b) {} foreach ($x as $this->c) {}"),
    ],
)
def test_every_form_of_assignment_defines_a_field(repo, name, text):
    repo.write({name: text})
    tokens = repo.json("tokens", name)["tokens"]
    assert [each["text"][-1] for each in tokens if each["role"] == "field"] == ["a", "b", "c"]

"""Uses that a change leaves behind."""

import pytest

PROJECT = {
    "settings.py": "def load_settings(path, strict=False):\n    return path, strict\n",
    "app.py": (
        "import settings\n\n\ndef main():\n    return settings.load_settings('a', strict=True)\n"
    ),
}


def told(report):
    return [(n.path, n.line, n.kind, n.found, n.suggestion) for n in report.findings]


@pytest.mark.parametrize("named", [(), "settings.py"])
@pytest.mark.parametrize(
    ("old", "new"), [("load_settings", "read_settings"), ("strict", "is_strict")]
)
def test_a_rename_is_reported_in_a_file_that_it_does_not_touch(repo, old, new, named):
    repo.commit("Start", PROJECT)
    repo.stage({"settings.py": PROJECT["settings.py"].replace(old, new)})
    report = repo.project.check(named)
    assert told(report) == [("app.py", 5, "stale", old, new)]
    assert report.findings[0].confidence == "certain"
    repo.stage({"app.py": PROJECT["app.py"].replace(old, new)})
    assert told(repo.project.check(named)) == []


def test_a_commit_that_only_deletes(repo):
    repo.commit("Start", PROJECT | {"settings.py": PROJECT["settings.py"] + "LIMIT = 1\n"})
    commit = repo.commit("Tidy", {"settings.py": "LIMIT = 1\n"})
    assert told(repo.project.check(commit=commit)) == [
        ("app.py", 5, "stale", "load_settings", None)
    ]


def test_a_new_parameter_that_a_caller_lacks(repo):
    repo.commit("Start", PROJECT | {"app.py": PROJECT["app.py"].replace(", strict=True", "")})
    repo.stage({"settings.py": PROJECT["settings.py"].replace("(path,", "(path, encoding,")})
    [finding] = repo.project.check().findings
    assert (finding.kind, "wrong number of arguments" in finding.message) == ("stale", True)


def test_a_definition_that_moves_and_is_imported_back_is_not_gone(repo):
    repo.commit("Start", PROJECT)
    moved = {"files.py": PROJECT["settings.py"], "settings.py": "from files import load_settings\n"}
    repo.stage(moved)
    assert told(repo.project.check()) == []


@pytest.mark.parametrize(
    ("home", "definition", "user", "use"),
    [
        ("b.js", "export function oldName() {}\n", "a.js", 'import { oldName } from "./b.js";\n'),
        ("b.go", "package p\nfunc oldName() {}\n", "a.go", "package p\nfunc f() { oldName() }\n"),
        (
            "B.java",
            "class B { static void oldName() {} }",
            "A.java",
            "class A { { B.oldName(); } }",
        ),
        ("b.h", "void oldName(void);\n", "a.c", '#include "b.h"\nvoid f(void) { oldName(); }\n'),
        ("B.php", "<?php class B { static function oldName() {} }", "a.php", "<?php B::oldName();"),
    ],
)
def test_other_languages(repo, home, definition, user, use):
    repo.commit("Start", {home: definition, user: use})
    repo.stage({home: definition.replace("oldName", "newName")})
    assert told(repo.project.check()) == [
        (user, use.count("\n") or 1, "stale", "oldName", "newName")
    ]


def test_a_definition_that_no_longer_parses_is_not_gone(repo):
    source = "class Walker {\n  Walker(int const depth) : depth_{ depth } {}\n  int depth_;\n};\n"
    source = source.replace("(int const depth) :", "(int const depth)\n    :")
    repo.commit("Start", {"walker.cc": source})
    repo.stage({"walker.cc": source.replace("int const", "EITHER(long, int) const")})
    assert repo.project.check().findings == []


@pytest.mark.parametrize(
    ("parameter", "expected"),
    [("at index: Int", []), ("index: Int", [("Shop.swift", 2, "stale", "at", "index")])],
)
def test_a_swift_parameter_that_keeps_its_label_keeps_its_callers(repo, parameter, expected):
    basket = "class Basket {\n    func remove(at: Int) {}\n}\n"
    shop = "func empty(basket: Basket) {\n    basket.remove(at: 0)\n}\n"
    repo.commit("Start", {"Basket.swift": basket, "Shop.swift": shop})
    repo.stage({"Basket.swift": basket.replace("at: Int", parameter)})
    assert told(repo.project.check()) == expected


def test_a_renamed_kotlin_parameter_is_reported_where_a_call_names_it(repo):
    prices = "package shop\n\nfun total(rate: Int) = 2 * rate\n"
    repo.commit(
        "Start", {"Prices.kt": prices, "Shop.kt": "package shop\n\nval a = total(rate = 1)\n"}
    )
    repo.stage({"Prices.kt": prices.replace("rate", "taxRate")})
    assert told(repo.project.check()) == [("Shop.kt", 3, "stale", "rate", "taxRate")]


def test_a_function_that_moves_and_gains_a_parameter_is_reported_at_its_callers(repo):
    app = PROJECT["app.py"].replace(", strict=True", "")
    repo.commit("Start", PROJECT | {"app.py": app, "files.py": "LIMIT = 1\n"})
    moved = PROJECT["settings.py"].replace("(path,", "(path, encoding,")
    repo.stage({"files.py": moved, "settings.py": "from files import load_settings\n"})
    assert [each[:3] for each in told(repo.project.check())] == [("app.py", 5, "stale")]


def test_a_moved_class_keeps_its_overload_that_takes_any_number(repo):
    pipe = "class Pipe {\n    Pipe(int size) {}\n    Pipe(int size, String... names) {}\n}\n"
    user = 'class Plumber {\n    Pipe lay() {\n        return new Pipe(4, "main");\n    }\n}\n'
    repo.commit("Start", {"old/Pipe.java": pipe, "old/Plumber.java": user})
    repo.git("mv", "old", "new")
    assert told(repo.project.check()) == []


def test_a_derived_trait_takes_the_place_of_a_written_one(repo):
    slot = "pub struct Slot {\n    size: u8,\n}\n"
    written = (
        "impl Default for Slot {\n    fn default() -> Slot {\n        Slot { size: 0 }\n    }\n}\n"
    )
    user = "pub fn first(slot: Option<Slot>) -> Slot {\n    slot.unwrap_or_else(Slot::default)\n}\n"
    repo.commit("Start", {"src/lib.rs": slot + written + user})
    repo.stage({"src/lib.rs": "#[derive(Default)]\n" + slot + user})
    assert told(repo.project.check()) == []


def test_a_struct_made_opaque_is_not_taken_for_a_namesake_in_another_program(repo):
    body = "struct _job {\n    int attempts;\n};\n"
    worker = '#include "job.h"\n#include "private.h"\n\nint tries(job *j) {\n'
    worker += "    return j->attempts;\n}\n"
    files = {
        "job.h": "typedef struct job {\n    int attempts;\n} job;\n",
        "private.h": "",
        "worker.c": worker,
        "tool.c": "typedef struct job {\n    char *title;\n} job;\n",
    }
    repo.commit("Start", files)
    repo.stage({"job.h": "typedef struct _job job;\n", "private.h": body})
    assert told(repo.project.check()) == []


def test_an_inherited_overload_takes_the_place_of_a_removed_one(repo):
    tank = "abstract class Tank {\n    abstract int drain(int litres);\n}\n"
    override = "    int drain(int litres) {\n        return litres;\n    }\n"
    boiler = "abstract class Boiler extends Tank {\n    int drain() {\n        return drain(5);\n"
    repo.commit("Start", {"Tank.java": tank, "Boiler.java": boiler + "    }\n" + override + "}\n"})
    repo.stage({"Boiler.java": boiler + "    }\n}\n"})
    assert told(repo.project.check()) == []


@pytest.mark.parametrize(("opening", "closing"), [("#ifndef WITH_ZIP\n", "#endif\n"), ("", "")])
def test_a_conditional_stub_stands_in_for_a_function_of_a_library(repo, opening, closing):
    stub = "int zip_flush(int level) {\n    return -1;\n}\n"
    user = "#include <zip.h>\n\nint finish(void) {\n    return zip_flush(9);\n}\n"
    repo.commit("Start", {"stubs.c": f"{opening}{stub}{closing}int unused;\n", "save.c": user})
    repo.stage({"stubs.c": "int unused;\n"})
    expected = [] if opening else [("save.c", 4, "stale", "zip_flush", None)]
    assert told(repo.project.check()) == expected


def test_a_rename_is_followed_in_a_file_that_does_not_all_parse(repo):
    text = "int queue_depth(int used) {\n    return used + 1;\n}\n\nEXPORT(int) ) broken;\n"
    user = "int full(int used) {\n    return queue_depth(used) > 8;\n}\n"
    repo.commit("Start", {"queue.c": text, "user.c": user})
    repo.stage({"queue.c": text.replace("queue_depth", "backlog")})
    assert told(repo.project.check()) == [("user.c", 2, "stale", "queue_depth", "backlog")]

"""The warning about a change after which a file does not parse."""

import re

SOUND = {
    "a.py": "A = 1\n\n\ndef twice(n):\n    return 2 * n\n",
    "a.java": "class A {\n  int twice(int n) { return 2 * n; }\n}\n",
    "a.c": "#define HALF(n) ((n) / 2)\nint twice(int n) { return 2 * n; }\n",
    "a.vue": "<template><p/></template>\n<script>\nlet twice = (n) => 2 * n;\n</script>\n",
}
BROKEN = {path: text.replace("2 * n", "2 * * ) n") for path, text in SOUND.items()}


def named(repo):
    warnings = repo.project.check(findings_only=True).warnings
    return re.findall(r"\w+\.\w+:\d+", " ".join(warnings))


def test_only_a_file_that_parsed_before_is_named(repo):
    repo.commit("Start", SOUND)
    repo.stage({"a.c": SOUND["a.c"] + "#define THIRD(n) ((n) / 3)\n"})
    assert named(repo) == []
    repo.stage(BROKEN)
    assert named(repo) == ["a.c:2", "a.java:2", "a.py:5", "a.vue:3"]
    done = repo.run("check")
    assert (done.returncode, "syntax that codenat does not know" in done.stderr) == (0, True)
    repo.commit("Break")
    repo.stage({"a.py": BROKEN["a.py"] + "B = 2\n", "a.java": None, "b.java": BROKEN["a.java"]})
    assert named(repo) == []


def test_a_new_file_is_named_unless_macros_may_explain_it(repo):
    repo.commit("Start", {"other.py": "B = 2\n"})
    repo.stage({path: BROKEN[path] for path in ("a.py", "a.c")})
    assert named(repo) == ["a.py:5"]


def test_conflict_markers_in_a_merge(repo):
    repo.commit("Start", SOUND)
    repo.git("switch", "-qc", "side")
    repo.commit("Three", {"a.py": SOUND["a.py"].replace("2", "3")})
    repo.git("switch", "-q", "main")
    repo.commit("Four", {"a.py": SOUND["a.py"].replace("2", "4")})
    assert repo.attempt("merge", "side").returncode == 1
    repo.git("add", "-A")
    assert [place.partition(":")[0] for place in named(repo)] == ["a.py"]

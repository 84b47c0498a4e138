"""Installed dependencies are read where they are, and only if they are the project's own."""

import json
import sys

import pytest
from support import write
from support.dependencies import INSTALLED, USER

pytestmark = pytest.mark.slow

REPAIRS = {"boil_water", "litres"}


def suggestions(report):
    return {each["suggestion"] for each in report["findings"]}


def test_members_and_keywords_come_from_the_projects_environment(repo):
    repo.stage(USER)
    write(repo.path / ".venv", INSTALLED)
    report = repo.json("check")
    assert (suggestions(report), report["summary"]["dependencies"]) == (REPAIRS, ["kettle 2.1"])
    assert "Dependencies read: kettle 2.1" in repo.run("scan", "--details").stdout


@pytest.mark.parametrize(
    ("flags", "files"),
    [
        (["--no-dependencies"], {}),
        ([], {"codenat.toml": "dependencies = false\n"}),
        ([], {"requirements.txt": "kettle>=3\n"}),
        ([], {"pyproject.toml": '[project]\ndependencies = ["kettle<2"]\n'}),
    ],
)
def test_what_is_turned_off_or_of_another_version_is_not_read(repo, flags, files):
    repo.stage(USER | files)
    write(repo.path / ".venv", INSTALLED)
    report = repo.json("check", *flags)
    assert (report["summary"]["dependencies"], "litres" in suggestions(report)) == ([], False)


def test_an_active_or_named_environment(repo, tmp_path):
    repo.stage(USER)
    write(tmp_path / "env", INSTALLED)
    assert suggestions(repo.json("check", env={"VIRTUAL_ENV": str(tmp_path / "env")})) == REPAIRS
    repo.write({"codenat.toml": 'dependencies = ["../env"]\n'})
    assert suggestions(repo.json("check")) == REPAIRS
    repo.write({"codenat.toml": 'dependencies = ["../none"]\n'})
    assert "is no folder" in repo.run("check").stderr


def test_codenats_own_environment_is_not_the_projects(repo):
    repo.stage({"a.py": "import click\n\nclick.no_such_function()\n"})
    report = repo.json("check", env={"VIRTUAL_ENV": sys.prefix})
    assert (report["findings"], report["summary"]["dependencies"]) == ([], [])


OTHERS = {
    "node": (
        {"a.ts": 'import { boilWatter } from "kettle";\n'},
        {
            "repo/node_modules/kettle/package.json": json.dumps({"version": "2.1.0"}),
            "repo/node_modules/kettle/index.d.ts": "export declare function boilWater(): void;\n",
        },
        "boilWater",
    ),
    "go": (
        {
            "go.mod": "module tea\n\nrequire example.com/kettle v2.1.0\n",
            "a.go": 'package tea\nimport "example.com/kettle"\nfunc f() { kettle.BoilWatter() }\n',
        },
        {"go/example.com/kettle@v2.1.0/k.go": "package kettle\n\nfunc BoilWater() {}\n"},
        "BoilWater",
    ),
    "cargo": (
        {
            "Cargo.lock": '[[package]]\nname = "kettle"\nversion = "2.1.0"\nsource = "registry"\n',
            "src/lib.rs": "use kettle::boil_watter;\n",
        },
        {"cargo/registry/src/index/kettle-2.1.0/src/lib.rs": "pub fn boil_water() {}\n"},
        "boil_water",
    ),
    "headers": (
        {"a.c": "#include <kettle.h>\nint f(struct kettle *k) { return k->watter_level; }\n"},
        {"include/kettle.h": "struct kettle { int water_level; };\n"},
        "water_level",
    ),
}


@pytest.mark.parametrize("name", OTHERS)
def test_other_package_managers(repo, tmp_path, name):
    own, installed, meant = OTHERS[name]
    repo.stage({".gitignore": USER[".gitignore"]} | own)
    folders = {"GOMODCACHE": "go", "CARGO_HOME": "cargo", "CPATH": "include"}
    env = {variable: str(tmp_path / folder) for variable, folder in folders.items()}
    assert suggestions(repo.json("check", env=env)) == set()
    write(tmp_path, installed)
    assert suggestions(repo.json("check", env=env)) == {meant}

"""Which copy of a dependency a name is looked up in, by each package manager's rules.

In each ecosystem a file uses `probe`, which the installed copy lacks. A case changes that project,
and says whether `probe` is then "absent", "unknown" or "found".
"""

import json
import os

import numpy as np
import pytest
from support import write

from codenat.semantics.answers import UNKNOWN, Absent
from codenat.semantics.dependencies import Dependencies
from codenat.semantics.files import Files
from codenat.semantics.installed import Checkout
from codenat.semantics.installed.python_pins import allows
from codenat.semantics.installed.semver import fits
from codenat.semantics.model import SemanticModel
from codenat.sources.settings import Settings
from codenat.sources.snapshot import Snapshot
from codenat.sources.trees import DiskTree
from codenat.storage.cache import Cache
from codenat.syntax.loader import Streams

IGNORED = ("../", ".venv/", "venv/", "node_modules/", "ignored/")
FOLDERS = {"GOMODCACHE": "go", "CARGO_HOME": "cargo", "CPATH": "include"}


@pytest.fixture
def root(tmp_path, monkeypatch):
    for variable, folder in FOLDERS.items():
        monkeypatch.setenv(variable, str(tmp_path / folder))
    for variable in ("VIRTUAL_ENV", "PYTHONPATH", "GOWORK", "GOFLAGS", "C_INCLUDE_PATH"):
        monkeypatch.delenv(variable, raising=False)
    (tmp_path / "repo").mkdir()
    return tmp_path / "repo"


def resolved(root, files):
    """Return the answer for the last `probe` of the first file, and what was read for it."""
    files = {n: json.dumps(text) if isinstance(text, dict) else text for n, text in files.items()}
    files = {path: text for path, text in files.items() if text is not None}
    write(root, files)
    tree = DiskTree(root, [n for n in files if not any(f"/{part}" in f"/{n}" for part in IGNORED)])
    corpus, path = Streams(Snapshot(tree, Settings()), Cache()), next(iter(files))
    family = corpus.snapshot.languages[path].family
    dependencies = Dependencies(Checkout(root, tree), family, corpus.cache)
    readable = corpus.load(corpus.family(family))[0]
    model = SemanticModel(Files(corpus, family, readable, "test", dependencies))
    module = model.files.module(path)
    answer = model.resolve(module, int(np.flatnonzero(module.stream.spelled("probe"))[-1]))
    return answer, dependencies


def looked_up(root, files):
    """Like `resolved`, with the answer in a word."""
    answer, dependencies = resolved(root, files)
    status = "absent" if isinstance(answer, Absent) else "found"
    return "unknown" if answer is UNKNOWN else status, dependencies


def cases(**by_answer):
    """Run a test for each named change, with the answer that it is listed under."""
    rows = [
        pytest.param(change, answer, id=name)
        for answer, changes in by_answer.items()
        for name, change in changes.items()
    ]
    return pytest.mark.parametrize(("change", "answer"), rows)


SITE = ".venv/lib/python3.12/site-packages"
INFO = f"{SITE}/kettle-2.1.dist-info"
PYTHON = {
    "apps/tea/brew.py": "import kettle\nkettle.probe()\n",
    f"{SITE}/kettle/__init__.py": "def boil(): ...\n",
    f"{INFO}/RECORD": "kettle/__init__.py,,\n",
}
PINS = {  # Each takes a version.
    "requirements": lambda v: {"requirements.txt": f"Kettle[fast]=={v} \\\n  --hash=sha256:0\n"},
    "prefixed": lambda v: {"dev-requirements.in": f"kettle ~= {v}  # for tea\n"},
    "folder": lambda v: {"requirements/base.txt": f"kettle=={v}\n"},
    "without code": lambda v: {"deploy/requirements.txt": f"kettle=={v}\n"},
    "included": lambda v: {"requirements.txt": "-c pins/all\n", "pins/all": f"kettle=={v}\n"},
    "markers": lambda v: {
        "requirements.txt": f'kettle==1; os_name=="nt"\nkettle=={v}; os_name!="nt"\n'
    },
    "subproject": lambda v: {"apps/tea/pyproject.toml": f'project.dependencies=["kettle=={v}"]'},
    "group": lambda v: {"pyproject.toml": f'[dependency-groups]\nkettle = ["kettle>={v}"]\n'},
    "poetry": lambda v: {
        "pyproject.toml": f'[tool.poetry.group.a.dependencies]\nkettle = {{version = "^{v}"}}\n'
    },
    "hatch": lambda v: {"pyproject.toml": f'tool.hatch.envs.a.dependencies=["kettle=={v}"]'},
    "setup.cfg": lambda v: {"setup.cfg": f"[options]\ninstall_requires = kettle>={v}\n"},
    "setup.py": lambda v: {"setup.py": f"setup(name='tea', install_requires=['kettle>={v}'])\n"},
    "tox": lambda v: {"tox.ini": f"[testenv]\ndeps =\n    py312: kettle=={v}\n"},
    "conda": lambda v: {"environment.yml": f"dependencies:\n  - conda-forge::kettle={v}\n"},
    "Pipfile": lambda v: {"Pipfile": f'[packages]\nkettle = "=={v}"\n'},
    "Pipfile.lock": lambda v: {"Pipfile.lock": {"default": {"kettle": {"version": f"=={v}"}}}},
    "poetry.lock": lambda v: {"poetry.lock": f'[[package]]\nname = "kettle"\nversion = "{v}"\n'},
    "pylock": lambda v: {"pylock.toml": f'[[packages]]\nname = "kettle"\nversion = "{v}"\n'},
}
FROM_GIT = {f"{INFO}/direct_url.json": {"vcs_info": {"commit_id": "abc123"}}}
SIBLING = {"apps/b/requirements.txt": "kettle==3\n", "apps/b/b.py": ""}
SOURCES = {"libs/kettle/__init__.py": "def pour(): ...\n"}
NAMESPACE = {
    "apps/tea/brew.py": "from acme import kettle\nkettle.probe()\n",
    f"{SITE}/acme/kettle.py": "def boil(): ...\n",
    f"{INFO}/RECORD": "acme/kettle.py,,\n",
    f"{SITE}/urn-1.0.dist-info/RECORD": "acme/urn.py,,\n",
}


@cases(
    absent={f"{name} fits": pin("2.1") for name, pin in PINS.items()}
    | {
        "no manifest": {},
        "an own pin before a sibling's": SIBLING | {"apps/tea/requirements.txt": "kettle==2.1\n"},
        "the sources next door": SOURCES,
        "a longer name": {"requirements.txt": "kettle-lid==3\n"},
        "that commit": FROM_GIT | {"requirements.txt": "kettle @ git+file:///k.git@abc123\n"},
        "conda's folder": {
            f"{INFO}/direct_url.json": {"dir_info": {}},
            f"{INFO}/INSTALLER": "conda",
        },
        "a plain folder": {"kettle/env.py": ""},
        "a submodule's name": {"lib/own/__init__.py": "", "lib/own/kettle/__init__.py": ""},
        "a namespace": NAMESPACE,
    },
    unknown={f"{name} differs": pin("3.0") for name, pin in PINS.items()}
    | {
        "a sibling's pin": SIBLING,
        "a release of the sources next door": SOURCES | PINS["subproject"]("2.1"),
        "a URL": {"requirements.txt": "kettle @ file:///kettle.zip\n"},
        "another commit": FROM_GIT | {"requirements.txt": "git+file:///kettle.git@def456\n"},
        "an editable folder": {"requirements.txt": "-e ../kettle\n"},
        "uv's source": {"pyproject.toml": 'tool.uv.sources.kettle = {path = "../k"}\n'},
        "locked to git": {
            "uv.lock": '[[package]]\nname = "kettle"\nversion = "2.1"\nsource = { git = "k" }\n'
        },
        "a broken manifest": {"pyproject.toml": '[project]\ndependencies = ["kettle>=3"\n'},
        "from a folder": {f"{INFO}/direct_url.json": {"dir_info": {}}},
        "two records": {f"{SITE}/kettle-3.0.dist-info/RECORD": ""},
        "two environments": {
            "venv/Lib/site-packages/kettle.py": "",
            "venv/Lib/site-packages/kettle-3.0.dist-info/RECORD": "",
        },
        "not in the nearest environment": {f"apps/tea/{SITE}/other.py": ""},
        "own package": {"a/b/c/d/kettle/__init__.py": ""},
        "own module": {"libs/k/src/kettle.py": "", "libs/k/setup.py": ""},
        "own distribution": {"libs/k/pyproject.toml": '[project]\nx = 1\nname = "Kettle"\n'},
        "a script's own list": {
            "apps/tea/brew.py": "# /// script\n# ///\nimport kettle\nkettle.probe()\n"
        },
        "a binary's stub": {
            f"{SITE}/kettle/__init__.py": "from ._fast import *\n",
            f"{SITE}/kettle/_fast.pyi": "def boil(): ...\n",
            f"{SITE}/kettle/_fast.abi3.so": "",
        },
        "a portion differs": NAMESPACE | {"requirements.txt": "kettle>=3\n"},
        "an own portion": NAMESPACE | {"libs/k/src/acme/kettle.py": ""},
    },
    found={
        "the nearest environment": {
            "requirements.txt": "kettle==2.1\n",
            f"apps/tea/{SITE}/kettle.py": "def probe(): ...\n",
            f"apps/tea/{SITE}/kettle-3.0.dist-info/RECORD": "",
        },
        "only in the stub": {f"{SITE}/kettle/__init__.pyi": "def probe(): ...\n"},
    },
)
def test_python(root, change, answer):
    assert looked_up(root, PYTHON | change)[0] == answer


def test_a_copy_on_the_python_path_comes_first(root, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(root / "ignored"))
    assert looked_up(root, PYTHON | {"ignored/kettle.py": ""})[0] == "unknown"


KETTLE, PROBE = "node_modules/kettle", "export declare function probe(): void;\n"
MANIFEST = {"name": "kettle", "version": "2.1.0"}
NODE = {
    "apps/tea/brew.ts": 'import * as kettle from "kettle";\nkettle.probe();\n',
    f"{KETTLE}/package.json": MANIFEST,
    f"{KETTLE}/index.d.ts": "export declare function boil(): void;\n",
}
TYPES = {
    f"{KETTLE}/index.d.ts": None,
    "node_modules/@types/kettle/package.json": {"version": "2.1.7"},
    "node_modules/@types/kettle/index.d.ts": NODE[f"{KETTLE}/index.d.ts"],
}
OWN = {"src/kettle.ts": "export function probe() {}\n"}


def asking(wanted, path="package.json", group="dependencies"):
    return {path: {group: {"kettle": wanted}}}


def paths(targets, **options):
    return {"compilerOptions": {"paths": targets, **options}}


LOCKS = {  # Each takes a version.
    "range": lambda v: asking(f">={v} <9 || 0.x"),
    "peer": lambda v: asking(f"~{v}", group="peerDependencies"),
    "above a member": lambda v: asking(v) | {"apps/tea/package.json": {}},
    "npm": lambda v: {"package-lock.json": {"packages": {KETTLE: {"version": v}}}},
    "old npm": lambda v: {"package-lock.json": {"dependencies": {"kettle": {"version": v}}}},
    "npm's member": lambda v: (
        asking("*", "apps/tea/package.json")
        | {
            "package-lock.json": {
                "packages": {KETTLE: {"version": "2.1.0"}, f"apps/tea/{KETTLE}": {"version": v}}
            }
        }
    ),
    "yarn": lambda v: (
        asking("^2")
        | {"yarn.lock": f'kettle@2.1.0:\n  version "2.1.0"\n\nkettle@^2:\n  version "{v}"\n'}
    ),
    "berry": lambda v: {"yarn.lock": f'"kettle@npm:^2":\n  version: {v}\n'},
    "pnpm": lambda v: (
        asking("catalog:")
        | {
            "pnpm-lock.yaml": "\nimporters:\n\n  .:\n    dependencies:\n      kettle:\n"
            f"        specifier: 'catalog:'\n        version: {v}(lid@1.0.0)\n\n"
            "packages:\n\n  kettle@2.1.0:\n"
        }
    ),
    "bun": lambda v: {"bun.lock": f'{{"packages": {{"kettle": ["kettle@{v}", ""],}}}}'},
}


@cases(
    absent={f"{name} fits": lock("2.1.0") for name, lock in LOCKS.items()}
    | {
        "no manifest": {},
        "@types": TYPES,
        "an alias": asking("npm:urn@^2") | {f"{KETTLE}/package.json": MANIFEST | {"name": "urn"}},
        "other paths": OWN | {"tsconfig.json": paths({"*": ["types/*"], "@/*": ["src/*"]})},
        "an empty tsconfig": {"tsconfig.json": "// Nothing yet.\n"},
        "a circle of bases": {"tsconfig.json": {"extends": "./tsconfig.json"}},
        "other aliases": {"vite.config.js": 'a({alias: {"@": kettle()}, b: ["kettle"]})\n'},
        "another augmentation": {
            "a.d.ts": 'export {};\ndeclare module "kettle" {\n  function pour(): void;\n}\n'
        },
        "a longer word": {f"{KETTLE}/index.js": "exports.probes = exports.$probe = 1;\n"},
    },
    unknown={f"{name} differs": lock("2.4.0") for name, lock in LOCKS.items()}
    | {f"from {n}": asking(n) for n in ("workspace:*", "file:../k", "acme/kettle#next", "npm:urn")}
    | {
        "an override": asking("3.0.0", group="overrides"),
        "own package": {"packages/k/package.json": MANIFEST},
        "a patch": {"patches/kettle+2.1.0.patch": ""},
        "plug and play": {".pnp.cjs": ""},
        "a nearer copy": {f"apps/{KETTLE}/index.js": ""},
        "older @types": TYPES | {"node_modules/@types/kettle/package.json": {"version": "1.9.0"}},
        "paths to a build": {"jsconfig.json": paths({"ket*": ["ignored/*"]})},
        "paths to declarations": {
            "tsconfig.json": paths({"kettle": ["k.d.ts"]}),
            "k.d.ts": "export let a;",
        },
        "paths that disagree": OWN
        | {
            "tsconfig.json": paths({"kettle": ["src/kettle"]}),
            "tsconfig.b.json": paths({"kettle": ["apps"]}),
        },
        "a missing base": {"tsconfig.json": {"extends": "./ignored/tsconfig.json"}},
        "a bundler's alias": {"vite.config.js": 'a({alias: {kettle: "./src"}})\n'},
        "a list of aliases": {"rollup.config.mjs": "alias([{find: /^kettle$/, replacement: a}])\n"},
        "a bundler's root": OWN | {"config/webpack.dev.js": 'a({modules: ["src"]})\n'},
        "jest": {"package.json": {"jest": {"moduleNameMapper": {"^kettle$": "a"}}}},
        "browser": {"package.json": {"browser": {"kettle": "./a.js"}}},
        "a builtin's name": {
            "apps/tea/brew.ts": 'import { probe } from "events";\n',
            "tsconfig.json": {"compilerOptions": {"baseUrl": "src"}},
            "src/events/index.ts": "export let a;\n",
        },
    },
    found={
        "paths": OWN
        | {"tsconfig.json": paths({"kettle": ["none", "kettle.ts"], "*": ["a"]}, baseUrl="src")},
        "baseUrl with comments": OWN
        | {"jsconfig.json": '{ // "/*\n"compilerOptions": {/**/ "baseUrl": "src/", "a": "//",},}'},
        "a base in a package": OWN
        | {
            "tsconfig.json": {"extends": ["base"]},
            "node_modules/base/tsconfig.json": paths({"*": ["${configDir}/src/*"]}),
        },
        "exports": {
            f"{KETTLE}/package.json": MANIFEST | {"exports": {".": {"import": "./a.mjs"}}},
            f"{KETTLE}/a.d.mts": 'export * from "./b.mjs";\n',
            f"{KETTLE}/b.d.mts": PROBE,
        },
        "typesVersions": {
            f"{KETTLE}/package.json": MANIFEST | {"typesVersions": {">=5": {"*": ["ts5/*"]}}},
            f"{KETTLE}/ts5/index.d.ts": PROBE,
        },
        "@types that lag": TYPES | {f"{KETTLE}/lib/a.js": "exports.probe = 1;\n"},
        "@types that lag, through an own file": TYPES
        | {
            "apps/tea/brew.ts": 'import { probe } from "./all";\n',
            "apps/tea/all.ts": 'export * from "kettle";\n',
            f"{KETTLE}/index.js": "exports.probe = 1;\n",
        },
        "an augmentation": {"a.ts": f'export {{}};\ndeclare module "kettle" {{\n  {PROBE}}}\n'},
        "an ambient module": {"dist/a.d.ts": 'declare module "kettle";\n'},
        "a plugin": {
            "package.json": {"dependencies": {"lid": "1"}},
            "node_modules/lid/package.json": {"peerDependencies": {"kettle": "2"}},
            "node_modules/lid/a.d.ts": f'declare module "kettle" {{ {PROBE} }}\n',
        },
    },
)
def test_node(root, change, answer):
    assert looked_up(root, NODE | change)[0] == answer


@pytest.mark.parametrize(
    ("place", "answer"), [("../work", "unknown"), (f"node_modules/.pnpm/k/{KETTLE}", "absent")]
)
def test_a_link_counts_only_if_it_leads_to_an_installed_package(root, place, answer):
    (root / "node_modules").mkdir()
    (root / KETTLE).symlink_to(root / place)
    files = {path.replace(KETTLE, place): text for path, text in NODE.items()}
    assert looked_up(root, files)[0] == answer


REQUIRE = 'module tea\n\nrequire (\n\t"a.example/Kettle" v1.2.0 // indirect\n)\n'
BOIL, NEWER = "package kettle\nfunc Boil() {}\n", "package kettle\nfunc probe() {}\n"
GO = {
    "tea/brew.go": 'package tea\nimport kettle "a.example/Kettle"\nfunc f() { kettle.probe() }\n',
    "tea/go.mod": REQUIRE,
    "../go/a.example/!kettle@v1.2.0/k.go": BOIL,
}
NEXT_DOOR = {"k/go.mod": "module a.example/Kettle\n", "k/k.go": NEWER}
OUTSIDE = {f"../{path}": text for path, text in NEXT_DOOR.items()}
VENDORED = {"tea/vendor/a.example/Kettle/k.go": NEWER}


@cases(
    absent={
        "the cache": {},
        "a release of a module next door": NEXT_DOOR,
        "a workspace without it": {"go.work": "use ./tea\n"},
        "another version is replaced": {
            "tea/go.mod": f"{REQUIRE}replace a.example/Kettle v1.0.0 => ../k"
        },
        "an outdated vendor": VENDORED | {"tea/vendor/modules.txt": "# a.example/Kettle v1.1.0\n"},
    },
    unknown={
        "used from outside": OUTSIDE | {"go.work": "use (\n./tea\n../k\n)\n"},
        "a workspace above": OUTSIDE | {"../go.work": "use ./repo/tea\nuse ./k\n"},
        "a missing member": {"go.work": "use ./tea\nuse ../gone\n"},
        "a member wants more": {
            "go.work": "use ./tea\nuse ./b\n",
            "b/go.mod": "module b\nrequire a.example/Kettle v1.3.0\n",
        },
        "replaced by the workspace": {"go.work": "use ./tea\nreplace a.example/Kettle=>../k\n"},
        "excluded": {"tea/go.mod": f"{REQUIRE}exclude a.example/Kettle v1.2.0\n"},
        "another sum": {"tea/go.sum": "a.example/Kettle v1.3.0 h1:a\n"},
    },
    found={
        "used next door": NEXT_DOOR | {"go.work": "use ./tea\nuse ./k\n"},
        "replaced next door": NEXT_DOOR
        | {"tea/go.mod": f"{REQUIRE}replace a.example/Kettle => ../k\n"},
        "a fork": {
            "tea/go.mod": f"{REQUIRE}replace a.example/Kettle => b.example/k v1.0.0\n",
            "../go/b.example/k@v1.0.0/k.go": NEWER,
        },
        "vendored": VENDORED | {"tea/vendor/modules.txt": "# a.example/Kettle v1.2.0\n"},
    },
)
def test_go(root, change, answer):
    assert looked_up(root, GO | change)[0] == answer


def test_gowork_chooses_the_workspace(root, monkeypatch):
    files = GO | OUTSIDE | {"../other.work": "use ./repo/tea\nuse ./k\n"}
    monkeypatch.setenv("GOWORK", str(root.parent / "other.work"))
    assert looked_up(root, files)[0] == "unknown"
    monkeypatch.setenv("GOWORK", "off")
    assert looked_up(root, files | {"go.work": "use ../k\n"})[0] == "absent"


def cargo(dependency, rest=""):
    return {"Cargo.toml": f'[package]\nname = "tea"\n[dependencies]\n{dependency}\n{rest}'}


def locked(name="kettle", version="1.2.0", source="registry+crates.io-index"):
    return f'[[package]]\nname = "{name}"\nversion = "{version}"\nsource = "{source}"\n'


CRATES, PUBLIC = "../cargo/registry/src/index.crates.io-1", "pub fn probe() {}\n"
CRATE, MACRO = f"{CRATES}/kettle-1.2.0/src", "#[macro_export]\nmacro_rules! probe { () => {} }\n"
RUST = {
    "src/lib.rs": "use kettle::probe;\n",
    **cargo('kettle = "1"'),
    "Cargo.lock": locked(),
    f"{CRATE}/lib.rs": "mod inner;\npub fn boil() {}\n",
}
PATCH = '[patch.crates-io]\nkettle = { path = "../k" }\n'


@cases(
    absent={
        "the registry": {},
        "inherited": cargo("kettle.workspace = true", '[workspace.dependencies]\nkettle = "1.1"'),
        "an outdated vendor": {
            "vendor/kettle/Cargo.toml": 'package.version = "1.0.0"',
            "vendor/kettle/src/lib.rs": PUBLIC,
        },
        "a function further down": {f"{CRATE}/inner.rs": PUBLIC},
    },
    unknown={
        "locked to git": {"Cargo.lock": locked(source="git+file:///k#abc")},
        "from git": cargo('kettle = { git = "file:///k", version = "1" }'),
        "from a path": cargo('kettle = { path = "../k", version = "1" }'),
        "an outdated lock": cargo('kettle = "1.3"'),
        "no direct dependency": cargo(""),
        "patched": cargo('kettle = "1"', PATCH),
        "patched above": {"../.cargo/config.toml": PATCH},
        "replaced": cargo('kettle = "1"', '[replace]\n"kettle:1.2.0" = { path = "../k" }'),
        "another registry": {"Cargo.lock": locked(source="sparse+file:///own")},
        "made by a macro": {
            f"{CRATE}/lib.rs": "when! { pub fn probe() {} }\n",
            f"{CRATE}/a.rs": "",
        },
    },
    found={
        "renamed": cargo('kettle = { package = "urn", version = "1" }')
        | {"Cargo.lock": locked() + locked("urn"), f"{CRATES}/urn-1.2.0/src/lib.rs": PUBLIC},
        "one of two versions": {
            **cargo('kettle = "*"'),
            "Cargo.lock": f'[[package]]\nname = "tea"\ndependencies = ["kettle 2.0.0"]\n{locked()}'
            + locked(version="2.0.0"),
            f"{CRATES}/kettle-2.0.0/src/lib.rs": PUBLIC,
        },
        "an exported macro": {f"{CRATE}/inner/more.rs": MACRO},
        "an own macro": {"src/lib.rs": "mod a;\nmod b { use crate::probe; }\n", "src/a.rs": MACRO},
        "a derive": {f"{CRATE}/lib.rs": "#[proc_macro_derive(probe)]\npub fn derive() {}\n"},
    },
)
def test_cargo(root, change, answer):
    assert looked_up(root, RUST | change)[0] == answer


HEADER, LONGER = "struct kettle { int level; };\n", "struct kettle { int level, probe; };\n"
C = {
    "src/a.c": "#include <kettle.h>\nint f(struct kettle *k) { return k->probe; }\n",
    "../include/kettle.h": HEADER,
}


@cases(
    absent={"one copy": {}, "equal copies": {"Makefile": "-I ignored", "ignored/kettle.h": HEADER}},
    unknown={
        "a flag": {"Makefile": "CFLAGS = -I$(top)/ignored\n", "ignored/kettle.h": LONGER},
        "cmake": {"CMakeLists.txt": 'include_directories("../k")\n', "../k/kettle.h": LONGER},
        "a submodule": {".gitmodules": "\tpath = ignored\n", "ignored/include/kettle.h": LONGER},
    },
)
def test_headers(root, change, answer):
    assert looked_up(root, C | change)[0] == answer


@pytest.mark.parametrize(
    ("files", "change"),
    [
        (PYTHON, {f"{SITE}/kettle/__init__.py": "def pour(): ...\n"}),
        (PYTHON, {f"{INFO}/direct_url.json": '{"dir_info": {}}'}),
        (PYTHON | {"uv.lock": ""}, {"uv.lock": PINS["poetry.lock"]("3")["poetry.lock"]}),
        (NODE, {f"{KETTLE}/deep/a.js": "exports.probe = 1;\n"}),
        (
            NODE | {"tsconfig.json": {"extends": "./ignored/a"}, "ignored/a.json": {}},
            {"ignored/a.json": json.dumps(paths({"kettle": ["k"]}))},
        ),
        (GO, {"../go.work": "use ./gone\n"}),
        (RUST, {"../cargo/config.toml": PATCH}),
        (RUST, {f"{CRATE}/inner.rs": MACRO}),
        (C, {"src/kettle.h": LONGER}),
    ],
)
def test_an_answer_is_outdated_by_whatever_it_rests_on(root, files, change):
    answer, dependencies = looked_up(root, files)

    def still_holds():
        project = Checkout(root, DiskTree(root, dependencies._checkout.tree.paths))
        return Dependencies(project, dependencies._family, Cache()).is_unchanged(
            dependencies.observed
        )

    assert answer == "absent" and still_holds()
    before = {path: os.stat(root / path) for path in change if (root / path).exists()}
    write(root, change)
    for path, status in before.items():
        os.utime(root / path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert not still_holds()


@pytest.mark.parametrize("files", [PYTHON, NODE, GO, RUST], ids=["python", "node", "go", "cargo"])
def test_manifests_of_any_shape_give_an_answer(root, files, rng):
    keys = """kettle dependencies version exports compilerOptions paths extends baseUrl packages
        package workspace patch target source tool name types ."""

    def value(depth):
        if not depth or rng.random() < 0.2:
            return rng.choice([1, True, "", "kettle", "*", "\0", "../..", ["kettle>", 2], [[]]])
        return {key: value(depth - 1) for key in rng.sample(keys.split(), 7)}

    def toml(item):
        if not isinstance(item, dict):
            return json.dumps(item)
        return "{" + ", ".join(f'"{key}" = {toml(inner)}' for key, inner in item.items()) + "}"

    for _ in range(10):
        table = "\n".join(f'"{key}" = {toml(value(2))}' for key in keys.split())
        names = f"package.json tsconfig.json package-lock.json Pipfile.lock {KETTLE}/package.json"
        junk = {name: {key: value(2) for key in keys.split()} for name in names.split()}
        junk |= dict.fromkeys(["pyproject.toml", "Cargo.toml", "Cargo.lock"], table)
        words = ["use", "replace", "require", "a.example/Kettle", "=>", "(", ")", "\n", "\n", '"']
        junk |= {n: " ".join(rng.choices(words, k=40)) for n in ("go.work", "requirements.txt")}
        chosen = dict(rng.sample(sorted(junk.items()), 4))
        assert looked_up(root, files | chosen)[0] in ("absent", "unknown")


@pytest.mark.parametrize(
    ("wanted", "inside", "outside"),
    [
        ("^1.2.3", "1.9.0", "2.0.0"),
        ("^0.2.3", "0.2.9", "0.3.0"),
        ("^0.0.3", "0.0.3", "0.0.4"),
        ("~1.2", "1.2.9", "1.3.0"),
        ("1.x", "1.4.0", "2.0.0"),
        ("1.2 - 2.3", "2.3.9", "2.4.0"),
        (">1.2, <2", "1.3.0", "1.2.9"),
        ("^1.0.0-beta.2", "1.0.0", "1.0.0-beta.1"),
        ("1 || >= 3", "3.0.0+build", "2.0.0"),
    ],
)
def test_semantic_ranges(wanted, inside, outside):
    assert fits(inside, wanted) and not fits(outside, wanted)


@pytest.mark.parametrize(
    ("wanted", "inside", "outside"),
    [("^0.2", "0.2.5", "0.3"), ("~1.2.3", "1.2.9", "1.3"), (">=1 <2 || 3.*", "3.1", "2.0")],
)
def test_poetrys_ranges(wanted, inside, outside):
    assert allows(wanted, inside) and not allows(wanted, outside)


@pytest.mark.parametrize("files", [NODE, RUST], ids=["node", "cargo"])
def test_a_main_file_goes_by_its_packages_name(root, files):
    assert resolved(root, files)[0].namespace.title == "kettle"

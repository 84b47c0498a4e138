"""What a dependency does not have: members, keywords and imports that only sound right."""

import json

import pytest
from support import MARKER, write

SITE = ".venv/lib/python3.11/site-packages"
PYTHON = {
    f"{SITE}/kettle-2.1.dist-info/RECORD": "kettle/__init__.py,,\n",
    f"{SITE}/kettle/__init__.py": """
import importlib

_HOMES = {"Timer": ".timers"}

from .api import boil, descale, fill, pour


def __getattr__(name):
    if name in _HOMES:
        return getattr(importlib.import_module(_HOMES[name], __name__), name)
    raise AttributeError(name)
""",
    f"{SITE}/kettle/timers.py": "class Timer:\n    pass\n",
    f"{SITE}/kettle/api.py": """
class Water:
    def __init__(self):
        self.degrees = 20


class Cup:
    def __init__(self):
        self.size = 1


class Mug(Cup):
    def handle(self):
        pass


def logged(function):
    return lambda *args, quietly=False, **kwargs: function(*args, **kwargs)


def boil(litres=1) -> Water:
    return Water()


def pour() -> Cup:
    return Mug()


def fill(**kwargs):
    return boil(**kwargs)


@logged
def descale(acid=None):
    pass
""",
    "tea.py": """
import kettle
from kettle import Timer
from kettle import AutoBrewer  # expect
from kettle.api import whistle  # expect

kettle.boil(temperature=90)  # expect
kettle.fill(litres=2)
kettle.fill(from_tap=True)  # expect
kettle.descale(quietly=True)
kettle.descale(overnight=True)  # expect
kettle.boil().is_hot  # expect
kettle.pour().handle()
if kettle.boil.version < 2:
    from kettle.api import simmer
kettle.pour().saucer()  # expect
""",
}
PACKAGE = {
    "name": "acme/kettle",
    "version": "2.1.0",
    "autoload": {"psr-4": {"Acme\\Kettle\\": "src"}},
}
PHP = {
    "composer.json": json.dumps({"require": {"acme/kettle": "^2"}}),
    "composer.lock": json.dumps({"packages": [PACKAGE]}),
    "vendor/composer/installed.json": json.dumps({"packages": [PACKAGE]}),
    "vendor/acme/kettle/src/Water.php": """<?php
namespace Acme\\Kettle;
class Water { function sip() {} }
""",
    "vendor/acme/kettle/src/Kettle.php": """<?php
namespace Acme\\Kettle;
class Kettle { function boil(int $litres): Water { return new Water(); } }
""",
    "Tea.php": """<?php
namespace Home;

use Acme\\Kettle\\Kettle;
use Acme\\Kettle\\AutoBrewer; // expect

class Tea {
    public function __construct(private Kettle $kettle) {}

    public function brew(): void {
        $this->kettle->whistleLoudly(); // expect
        $this->kettle->boil(temperature: 90); // expect
        $this->kettle->boil(1)->sip();
        $this->kettle->boil(1)->coolDown(); // expect
    }
}
""",
}
GEM = "vendor/bundle/ruby/3.3.0/gems"
RUBY = {
    "Gemfile.lock": """GEM
  specs:
    kettle (2.1.0)
    kettle-lid (1.0)

DEPENDENCIES
  kettle
""",
    f"{GEM}/kettle-2.1.0/lib/kettle.rb": """
module Kettle
  class Boiler
    def initialize; end
    def boil_water; end
    def descale; end
  end
end
""",
    f"{GEM}/kettle-lid-1.0/lib/lid.rb": "class Kettle::Boiler\n  def descaled; end\nend\n",
    "tea.rb": """
boiler = Kettle::Boiler.new
boiler.boil_water
boiler.boil_watter # expect
boiler.descaled
""",
}
GO = {
    "go.mod": "module tea\n\ngo 1.22\n\nrequire a.example/kettle v1.2.0\n",
    "vendor/modules.txt": "# a.example/kettle v1.2.0\n## explicit\na.example/kettle\n",
    "vendor/a.example/kettle/kettle.go": """package kettle

type Kettle struct{}

func New() (*Kettle, error) { return nil, nil }
""",
    "vendor/a.example/kettle/boil.go": "package kettle\n\nfunc (k *Kettle) Boil() {}\n",
    "tea.go": """package tea

import "a.example/kettle"

func Brew() {
	pot, _ := kettle.New()
	pot.Boil()
	pot.WhistleLoudly() // expect
	kettle.FromTap() // expect
}
""",
}
LOCKED = '[[package]]\nname = "{}"\nversion = "1.0.0"\nsource = "registry+index"\n'
RUST = {
    "Cargo.toml": '[package]\nname = "tea"\n[dependencies]\nkettle = "1"\nlid = "1"\n',
    "Cargo.lock": LOCKED.format("kettle") + LOCKED.format("lid"),
    "vendor/kettle/Cargo.toml": '[package]\nversion = "1.0.0"\n',
    "vendor/kettle/src/lib.rs": """
#[derive(Clone)]
pub struct Kettle;
impl Kettle {
    pub fn new() -> Self { Kettle }
}
""",
    "vendor/lid/Cargo.toml": '[package]\nversion = "1.0.0"\n',
    "vendor/lid/src/lib.rs": "pub trait Lidded {\n    fn lift_lid(&self) {}\n}\n",
    "src/lib.rs": """
use kettle::Kettle;
use lid::Lidded;
use std::fs;

pub fn brew() {
    let pot = Kettle::new();
    pot.clone().lift_lid();
    pot.whistle_loudly(); // expect
    kettle::from_tap(); // expect
    fs::read_to_string("a").unwrap().lift_lid();
    fs::read_everything("a"); // expect
}
""",
}
TYPESCRIPT = {
    "package.json": json.dumps({"dependencies": {"kettle": "^2"}}),
    "node_modules/kettle/package.json": json.dumps({"name": "kettle", "version": "2.1.0"}),
    "node_modules/kettle/index.d.ts": """
export interface Water { sip(): void }
export declare function boil(): Promise<Water>;
""",
    "tea.ts": """
import { boil } from "kettle";
import { fromTap } from "kettle"; // expect

export async function brew() {
  const water = await boil();
  water.sip();
  water.coolDown(); // expect
}
""",
}
PROJECTS = {"python": PYTHON, "php": PHP, "ruby": RUBY, "go": GO, "rust": RUST, "ts": TYPESCRIPT}
INSTALLED = (".venv/", "vendor/", "node_modules/")


def staged(repo, files):
    """Install a project's dependencies, stage the rest, and return the lines that are marked."""
    write(repo.path, {path: text for path, text in files.items() if path.startswith(INSTALLED)})
    own = {path: text for path, text in files.items() if not path.startswith(INSTALLED)}
    repo.stage({".gitignore": "\n".join(INSTALLED)} | {n: MARKER.sub("", own[n]) for n in own})
    lines = [(n, row) for n in own for row in enumerate(own[n].split("\n"), 1)]
    return {(path, number) for path, (number, line) in lines if MARKER.search(line)}


@pytest.mark.parametrize("language", PROJECTS)
def test_just_the_invented_names_are_found(repo, language):
    expected = staged(repo, PROJECTS[language])
    report = repo.project.check()
    assert {(finding.path, finding.line) for finding in report.findings} == expected
    assert report.summary.unread_dependencies == ()


@pytest.mark.parametrize(
    ("language", "name", "remedy"),
    [
        ("python", "kettle", "in .venv"),
        ("php", "acme/kettle", "composer install"),
        ("ruby", "kettle", "bundle install"),
        ("go", "a.example/kettle", "go mod download"),
        ("rust", "kettle, lid", "cargo fetch"),
        ("ts", "kettle", "@types"),
    ],
)
def test_a_dependency_that_is_missing_is_named_with_its_remedy(repo, language, name, remedy):
    files = PROJECTS[language]
    staged(repo, {path: files[path] for path in files if not path.startswith(INSTALLED)})
    assert repo.project.check().findings == []
    for _ in ("scanned", "stored"):
        output = " ".join(repo.run("scan", "--details").stdout.split())
        assert f"Dependencies not read: {name}." in output
        assert remedy in output
    assert "not read" not in repo.run("scan", "--details", "--no-dependencies").stdout


def test_a_package_that_the_lock_file_contradicts_is_not_read(repo):
    newer = json.dumps({"packages": [PACKAGE | {"version": "3.0.0"}]})
    staged(repo, PHP | {"composer.lock": newer})
    assert repo.project.check().findings == []


def test_a_module_that_hands_any_name_on_may_have_it(repo):
    forwarding = "import urn\n\n\ndef __getattr__(name):\n    return getattr(urn, name)\n"
    files = {f"{SITE}/kettle/__init__.py": forwarding, "tea.py": "from kettle import Samovar\n"}
    staged(repo, PYTHON | files)
    assert repo.project.check().findings == []


def test_a_crate_that_is_not_read_may_have_any_trait(repo):
    code = 'use asserts::prelude::*;\nuse std::fs::File;\n\nfn a() { File::of_fixture("a"); }\n'
    staged(repo, RUST | {"src/lib.rs": code})
    assert repo.project.check().findings == []


def test_a_later_go_may_have_more(repo):
    code = 'package tea\n\nimport "strings"\n\nvar word = strings.Backwards("a")\n'
    repo.stage({"go.mod": "module tea\n\ngo 1.99\n", "tea.go": code})
    assert repo.project.check().findings == []


def test_only_the_main_environment_of_tox_pins_a_version(repo):
    tox = "[testenv]\ndeps = kettle>=2\n\n[testenv:oldest]\ndeps = kettle==1.0\n"
    staged(repo, PYTHON | {"tox.ini": tox})
    assert repo.project.check().summary.dependencies == ("kettle 2.1",)


def test_the_summary_counts_the_names_of_the_judged_lines(repo):
    repo.commit("Start", {"a.py": "import os\n\n\ndef where(box):\n    print(os.sep)\n"})
    repo.stage({"a.py": (repo.path / "a.py").read_text() + "    return box.lid.hinge\n"})
    assert repo.json("check")["summary"]["names"] == {"resolved": 1, "unknown": 2}
    assert "Names: 4 of 6 checked (66%)" in repo.run("scan", "--details").stdout


def test_a_member_that_other_objects_have_casts_doubt_on_the_annotation(repo):
    files = {
        "start.py": "def start(actor):\n    return actor.with_options(1)\n",
        "spawn.py": "def spawn(worker_class: str):\n    return worker_class.with_options(2)\n",
    }
    repo.stage(files)
    assert [finding.confidence for finding in repo.project.check().findings] == ["possible"]
    repo.commit("Start", files)
    assert repo.project.scan(history=False).findings == []

"""What the last `probe` of a program's first file refers to."""

import numpy as np
import pytest
from support import write

from codenat.semantics.answers import UNKNOWN, Absent
from codenat.semantics.files import Files
from codenat.semantics.model import SemanticModel
from codenat.sources.settings import Settings
from codenat.sources.snapshot import Snapshot
from codenat.sources.trees import folder_tree
from codenat.storage.cache import Cache
from codenat.syntax.loader import Streams


def resolved(folder, files, name):
    """Return the path of the name's definition, "absent" or "unknown"."""
    write(folder, files)
    snapshot = Snapshot(folder_tree(folder, [""]), Settings())
    corpus, path = Streams(snapshot, Cache()), next(iter(files))
    family = snapshot.languages[path].family
    model = SemanticModel(Files(corpus, family, corpus.load(corpus.family(family))[0], "test"))
    module = model.files.module(path)
    answer = model.resolve(module, int(np.flatnonzero(module.stream.spelled(name))[-1]))
    if answer is UNKNOWN or isinstance(answer, Absent):
        return "unknown" if answer is UNKNOWN else "absent"
    return answer.module.path


# The second file defines `probe`, and the first uses it through an import, a base or a type.
PROGRAMS = {
    "python import": {
        "a.py": "from lib import b as c\nc.probe()\n",
        "lib/b.py": "def probe(): pass\n",
    },
    "python base": {
        "a.py": "from b import B\nclass A(B):\n    def f(self):\n        return self.probe\n",
        "b.py": "class B:\n    def __init__(self):\n        self.probe = 1\n",
    },
    "python constructor": {
        "a.py": "import b\ndef f():\n    made = b.B()\n    made.probe()\n",
        "b.py": "class B:\n    def probe(self): pass\n",
    },
    "javascript": {
        "a.js": 'import * as b from "./b.js";\nb.probe();\n',
        "b.js": "export function probe() {}\n",
    },
    "typescript": {
        "a.ts": 'import { B } from "./b";\nfunction f(b: B) { b.probe(); }\n',
        "b.ts": "export class B { probe() {} }\n",
    },
    "java": {
        "p/A.java": "package p;\nclass A extends B { void f() { this.probe(); } }\n",
        "p/B.java": "package p;\nclass B { void probe() {} }\n",
    },
    "csharp": {
        "A.cs": "namespace N { class A { int F(B b) { return b.probe; } } }\n",
        "B.cs": "namespace N { class B { public int probe; } }\n",
    },
    "go": {
        "a.go": "package p\nfunc f(b *B) int { return b.probe }\n",
        "b.go": "package p\ntype B struct { probe int }\n",
    },
    "rust": {
        "src/lib.rs": "mod b;\nuse crate::b::B;\nfn f(b: &B) -> u8 { b.probe }\n",
        "src/b.rs": "pub struct B { pub probe: u8 }\n",
    },
    "c": {
        "a.c": '#include "b.h"\nint f(struct b *b) { return b->probe; }\n',
        "b.h": "struct b { int probe; };\n",
    },
    "cpp": {
        "a.cpp": '#include "b.hpp"\nint f(const B &b) { return b.probe; }\n',
        "b.hpp": "class B { public: int probe; };\n",
    },
    "ruby": {
        "a.rb": "class A < B\n  def f\n    probe\n  end\nend\n",
        "b.rb": "class B\n  def probe\n  end\nend\n",
    },
    "php": {
        "A.php": "<?php namespace N; class A extends B { function f() { $this->probe(); } }\n",
        "B.php": "<?php namespace N; class B { function probe() {} }\n",
    },
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_name_is_found_in_another_file_or_is_absent(tmp_path, name):
    files = PROGRAMS[name]
    _, home = files
    assert resolved(tmp_path / "with", files, "probe") == home
    without = files | {home: files[home].replace("probe", "other")}
    assert resolved(tmp_path / "without", without, "probe") == "absent"


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": "from elsewhere import *\nprobe()\n"},
        {"a.py": "import elsewhere\nelsewhere.probe()\n"},
        {"a.py": "from far import B\nclass A(B):\n    def f(self):\n        self.probe()\n"},
        {"a.py": "class A:\n    def __getattr__(self, name): pass\nA().probe\n"},
        {"a.py": "class AMixin:\n    def f(self):\n        self.probe()\n"},
        {"a.py": "class A:\n    def f(self):\n        self.probe()\n", "b.py": "x.probe = 1\n"},
        {"a.js": 'import { B } from "far";\nclass A extends B { f() { this.probe(); } }\n'},
        {"a.rb": "class A\n  def method_missing(name)\n  end\n  def f\n    probe\n  end\nend\n"},
        {"a.php": "<?php class A { function __get($n) {} function f() { return $this->probe; } }"},
        {"a.c": "#define probe n\nstruct s { int n; };\nint f(struct s *p) { return p->probe; }"},
        {"A.java": "class A extends far.B { void f() { probe(); } }"},
    ],
    ids=lambda files: " ".join(next(iter(files.values())).split())[:50],
)
def test_what_the_code_does_not_show_is_unknown(tmp_path, files):
    assert resolved(tmp_path / "project", files, "probe") == "unknown"


def test_a_circle_of_imports_or_bases_ends(tmp_path):
    files = {
        "a.py": "from b import B, name\nclass A(B):\n    def f(self):\n        self.probe\n",
        "b.py": "from a import A, name\nclass B(A): pass\n",
    }
    assert resolved(tmp_path / "project", files, "probe") in ("unknown", "absent")

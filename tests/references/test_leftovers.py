"""The mentions that a change leaves behind, and how `fix` finishes a rename."""

import json
import random
import subprocess
import sys

import pytest
from support import FORMS

RATES = (
    '__all__ = ["FlatRate"]\n\n\nclass FlatRate:\n    def price(self, grams):\n        return 5\n'
)
SHOP = {
    "shop/__init__.py": 'from shop.rates import FlatRate\n\n__all__ = ["FlatRate"]\n',
    "shop/rates.py": RATES,
    "shop/registry.py": 'RATES = {"flat": "shop.rates:FlatRate", "short": "shop.FlatRate"}\n',
    "pyproject.toml": '[project.entry-points."shop.rates"]\nflat = "shop.rates:FlatRate"\n',
    "tests/test_rates.py": 'from mock import patch\n\npatch("shop.rates.FlatRate.price")\n',
    "README.md": "Use `FlatRate` for letters.\n\nA FlatRate is cheap.\n",
    "CHANGELOG.md": "- Add `shop.rates.FlatRate`.\n",
    "shop/migrations/0001_start.py": 'RATE = "shop.rates.FlatRate"\n',
}
RENAMED = {"shop/rates.py": RATES.replace("class FlatRate", "class FixedRate")}


def stale(repo, before, after):
    repo.commit("Start", before)
    repo.stage(after)
    findings = repo.project.check().findings
    assert {finding.kind for finding in findings} <= {"stale"}, findings
    return {(f.path, f.line): (f.suggestion, f.confidence) for f in findings}


def test_a_renamed_class_is_followed_into_strings_configuration_and_docs(repo):
    assert stale(repo, SHOP, RENAMED) == {
        ("shop/__init__.py", 1): ("FixedRate", "certain"),
        ("shop/__init__.py", 3): ("FixedRate", "likely"),
        ("shop/rates.py", 1): ("FixedRate", "likely"),
        ("shop/registry.py", 1): ("FixedRate", "likely"),
        ("pyproject.toml", 2): ("FixedRate", "likely"),
        ("tests/test_rates.py", 3): ("FixedRate", "likely"),
        ("README.md", 1): ("FixedRate", "possible"),
    }


def test_the_mentions_of_one_name_print_as_one_group(repo):
    stale(repo, SHOP, RENAMED)
    output = repo.run("check").stdout
    assert output.count("also here") == 5
    assert "README.md:1:6 also here: Use `FlatRate` for letters.  [possible]\n" in output


@pytest.mark.parametrize("staged", [False, True])
def test_fix_finishes_a_rename_so_that_all_of_it_runs(repo, staged):
    repo.commit("Start", SHOP)
    repo.stage(RENAMED)
    fixes = repo.project.fix(staged=staged)
    assert fixes.left == []
    kept = repo.git("grep", "-l", "FlatRate").split()
    assert kept == ["CHANGELOG.md", "README.md", "shop/migrations/0001_start.py"]
    assert (repo.path / "README.md").read_text().startswith("Use `FixedRate`")
    program = (
        "import pkgutil; from shop import *; from shop.registry import RATES\n"
        "assert {pkgutil.resolve_name(name) for name in RATES.values()} == {FixedRate}"
    )
    subprocess.run([sys.executable, "-B", "-c", program], cwd=repo.path, check=True)


def test_a_string_that_only_looks_like_the_name_is_a_note_and_is_left(repo):
    code = "def retry_limit():\n    return 3\n"
    before = {"limits.py": code, "report.py": 'print(["retry_limit"])\n'}
    after = {"limits.py": code.replace("retry_limit", "retry_budget")}
    assert stale(repo, before, after) == {("report.py", 1): ("retry_budget", "possible")}
    fixes = repo.project.fix(staged=True)
    assert (fixes.fixed, fixes.reasons) == ([], ["it may mean something else of that name"])


@pytest.mark.parametrize(
    "other",
    [
        {"options.py": "print(dict(retry_limit=3))\n"},
        {"web.js": "export function retry_limit() {}\n"},
        {"marks.py": "import pytest\n\nprint(pytest.mark.retry_limit)\n"},
    ],
)
def test_a_name_that_has_another_meaning_is_no_leftover(repo, other):
    before = {"limits.py": "def retry_limit():\n    return 3\n", "a.py": 'print(["retry_limit"])\n'}
    assert stale(repo, before | other, {"limits.py": "LIMIT = 3\n"}) == {}


@pytest.mark.parametrize(
    "page",
    [
        "2024-03-01: we add `FlatRate`.\n",
        "`FlatRate` is deprecated.\n",
        "```python\nclass FlatRate: ...\nFlatRate()\n```\n",
        "<!-- `FlatRate` -->\n",
        "<!-- codenat: ignore -->\n\n```\nFlatRate()\n```\n",
    ],
)
def test_docs_may_keep_an_old_name(repo, page):
    code = "class FlatRate:\n    pass\n"
    assert stale(repo, {"rates.py": code, "guide.md": page}, {"rates.py": "RATE = 5\n"}) == {}


def test_an_alias_or_a_table_of_old_names_keeps_the_name_alive(repo):
    shim = 'OLD = {"FlatRate": FixedRate}\n\n\ndef __getattr__(name):\n    return OLD[name]\n'
    assert stale(repo, SHOP, {"shop/rates.py": RENAMED["shop/rates.py"] + shim}) == {}


def test_a_moved_module_and_a_dropped_import(repo):
    before = {
        "shop/__init__.py": "",
        "shop/mail.py": "import smtplib\n\n\ndef send():\n    return smtplib.SMTP()\n",
        "shop/tax.py": "def rate():\n    return 20\n",
        "tasks.yml": "run: shop.tax:rate\nown: shop.taxes\n",
        "test_mail.py": 'from unittest.mock import patch\n\npatch("shop.mail.smtplib")\n',
    }
    after = {
        "shop/tax.py": None,
        "shop/vat.py": before["shop/tax.py"],
        "shop/mail.py": "def send():\n    return None\n",
    }
    assert stale(repo, before, after) == {
        ("tasks.yml", 1): ("shop.vat", "likely"),
        ("test_mail.py", 3): (None, "likely"),
    }


@pytest.mark.parametrize(
    ("path", "code", "user", "mention"),
    [
        (
            "a/b/Shipper.java",
            "package a.b;\nclass OLD {}\n",
            "beans.xml",
            '<bean class="a.b.OLD"/>',
        ),
        ("App/Jobs.php", "<?php\nnamespace App;\nclass OLD {}\n", "jobs.yml", "class: App\\OLD"),
        ("jobs.rb", "class OLD\nend\n", "schedule.yml", "class: OLD"),
        ("jobs.ts", "export class OLD {}\n", "jobs.json", '{"class": "OLD"}'),
        ("jobs.go", "package jobs\n\ntype OLD struct{}\n", "Makefile", "all:\n\tgen -class=OLD"),
    ],
)
def test_a_class_is_followed_in_each_language(repo, path, code, user, mention):
    before = {path: code.replace("OLD", "ParcelJob"), user: mention.replace("OLD", "ParcelJob")}
    found = stale(repo, before, {path: code.replace("OLD", "PacketJob")})
    assert found == {(user, mention.count("\n") + 1): ("PacketJob", "likely")}


def test_a_common_name_counts_only_beside_its_owner(repo):
    code = "<?php\nclass CartController {\n    function index() { return 1; }\n}\n"
    routes = "<?php\nroute('CartController@index');\nroute([CartController::class, 'index']);\n"
    before = {"Cart.php": code, "routes.php": routes + "sort_by('index');\n"}
    found = stale(repo, before, {"Cart.php": code.replace("index", "show")})
    assert found == {
        ("routes.php", 2): ("CartController@show", "likely"),
        ("routes.php", 3): ("show", "likely"),
    }


ORDERS = "class Order:\n    def gross_weight(self):\n        return self.grams + 20\n"
UNTYPED = {"orders.py": ORDERS, "ship.py": "def ship(order):\n    return order.gross_weight()\n"}


def test_the_only_method_of_its_name_is_followed_to_untyped_objects_and_templates(repo):
    before = UNTYPED | {"label.html": "<p>gross_weight</p>\n<p>{{ order.gross_weight }}</p>\n"}
    found = stale(repo, before, {"orders.py": ORDERS.replace("gross_weight", "packed_weight")})
    expected = "packed_weight", "likely"
    assert found == {("ship.py", 2): expected, ("label.html", 2): expected}
    assert "the object's class is not known" in repo.project.fix(staged=True).reasons


@pytest.mark.parametrize(
    "other",
    [
        {"boxes.py": ORDERS.replace("Order", "Box")},
        {"orders.py": ORDERS.replace("self.grams", "self.scale.gross_weight()")},
        {"ship.py": UNTYPED["ship.py"] + '    hasattr(order, "gross_weight")\n'},
    ],
)
def test_an_untyped_member_may_be_another_class_s(repo, other):
    repo.commit("Start", UNTYPED | other)
    repo.stage({"orders.py": "class Order:\n    pass\n"})
    assert [f for f in repo.project.check().findings if f.line == 2] == []


SCRIPT = "#!/bin/sh\necho packing\ntar cf parcel.tar parcel\n"
FORGE = "https://github.com/shop/shop/blob"


def test_a_moved_file_is_followed_from_wherever_its_path_starts(repo):
    before = {
        "tools/pack.sh": SCRIPT,
        "Makefile": "all:\n\tsh ./tools/pack.sh\n\tsh $(ROOT)/tools/pack.sh\n\trm tools/pack.sh\n",
        "Dockerfile": "# tools/pack.sh\nCOPY tools/pack.sh /bin/\nCOPY tools/pack.sh.asc /\n",
        "run": '#!/bin/bash\n"$HERE/tools/pack.sh"\n',
        "docs/use.md": f"[a](../tools/pack.sh)\n[b]({FORGE}/main/tools/pack.sh)\n"
        f"[c]({FORGE}/v1.0/tools/pack.sh)\n",
        "build.py": 'print("sh tools/pack.sh --all", "other/tools/pack.sh")\n',
        "tools/keep.txt": "",
    }
    assert stale(repo, before, {"tools/pack.sh": None, "bin/pack.sh": SCRIPT}) == {
        ("Makefile", 2): ("./bin/pack.sh", "likely"),
        ("Makefile", 3): ("bin/pack.sh", "likely"),
        ("Dockerfile", 2): ("bin/pack.sh", "likely"),
        ("run", 2): ("bin/pack.sh", "likely"),
        ("docs/use.md", 1): ("../bin/pack.sh", "possible"),
        ("docs/use.md", 2): ("bin/pack.sh", "possible"),
        ("build.py", 1): ("bin/pack.sh", "likely"),
    }
    # A path after a variable or a host, in an image or in code may be one outside the project.
    left = {(finding.path, finding.line) for finding in repo.project.fix(staged=True).left}
    assert left == {
        ("Makefile", 3),
        ("Dockerfile", 2),
        ("run", 2),
        ("build.py", 1),
        ("docs/use.md", 2),
    }


def test_a_file_that_is_only_like_the_old_one_is_not_written_in_unasked(repo):
    before = {"tools/pack.sh": SCRIPT, "ci.yml": "run: sh tools/pack.sh\n", "tools/keep.txt": ""}
    after = {"tools/pack.sh": None, "tools/wipe.sh": SCRIPT.replace("tar cf", "rm -r")}
    assert stale(repo, before, after) == {("ci.yml", 1): ("tools/wipe.sh", "likely")}
    assert repo.project.fix(staged=True).fixed == []


def test_a_template_goes_by_the_end_of_its_path_and_a_built_file_stays(repo):
    before = {
        "shop/templates/shop/cart.html": "<p>Cart</p>\n",
        "shop/views.py": 'print("shop/cart.html", "static/all.css")\n',
        "static/all.css": "p {}\n",
    }
    after = {
        "shop/templates/shop/cart.html": None,
        "shop/templates/shop/basket.html": "<p>Cart</p>\n",
        "static/all.css": None,
        ".gitignore": "static/\n",
    }
    assert stale(repo, before, after) == {("shop/views.py", 1): ("shop/basket.html", "likely")}


def test_a_renamed_key_is_followed_to_its_uses(repo):
    texts = {"cart": {"title": "Cart", "empty": "Nothing here", "item_removed": "Removed"}}
    before = {
        "lang/en.json": json.dumps(texts, indent=1),
        "cart.js": "".join(f"t('cart.{key}');\n" for key in texts["cart"]),
        "cart.twig": "{{ 'cart.item_removed'|t }}\n",
        "guide.md": "Translate `cart.item_removed` first.\n",
    }
    after = {"lang/en.json": before["lang/en.json"].replace("item_removed", "item_removed_ok")}
    assert stale(repo, before, after) == {
        ("cart.js", 3): ("cart.item_removed_ok", "likely"),
        ("cart.twig", 1): ("cart.item_removed_ok", "likely"),
        ("guide.md", 1): ("cart.item_removed_ok", "possible"),
    }
    repo.stage({"lang/en.json": after["lang/en.json"][:-3]})
    assert repo.project.check().findings == [], "a file that does not parse has lost nothing"


@pytest.mark.parametrize(
    ("allowance", "is_stale"),
    [
        ("pass", True),
        ('print(release.get("bundled_tools", {}))', False),
        ('print("bundled_tools" in release)', False),
        ('print(release.has_key("bundled_tools"))', False),
    ],
)
def test_a_key_whose_absence_a_file_allows_for_may_be_removed(repo, allowance, is_stale):
    keys = ["name", "remote", "version", "bundled_tools"]
    reads = "".join(f'    print(release["{key}"])\n' for key in keys)
    before = {
        "release.json": json.dumps(dict.fromkeys(keys, 1), indent=1),
        "build.py": f"def build(release):\n{reads}    {allowance}\n",
    }
    after = {"release.json": json.dumps(dict.fromkeys(keys[:-1], 1), indent=1)}
    # The key before it loses its comma, and is no new name for it.
    expected = {("build.py", 5): (None, "likely")} if is_stale else {}
    assert stale(repo, before, after) == expected


def test_options_and_environment_variables(repo):
    tool = (
        "import argparse\nimport os\n\nparser = argparse.ArgumentParser()\n"
        'parser.add_argument("--dry-run")\n'
        'print(os.environ["SHOP_API_TOKEN"])\nos.getenv("NO_COLOR")\n'
    )
    before = {
        "sweep.py": tool,
        "nightly.sh": "python sweep.py \\\n  --dry-run\nrsync --dry-run a b\n",
        ".env.example": "SHOP_API_TOKEN=\n",
        "paint.sh": 'NO_COLOR=1\necho "$NO_COLOR"\n',
    }
    edited = tool.replace("--dry-run", "--preview").replace("API_TOKEN", "API_TOKENS")
    assert stale(repo, before, {"sweep.py": edited.replace('os.getenv("NO_COLOR")', "")}) == {
        ("nightly.sh", 2): ("--preview", "likely"),
        (".env.example", 1): ("SHOP_API_TOKENS", "likely"),
    }
    repo.project.fix(staged=True)
    assert "--preview\nrsync --dry-run" in (repo.path / "nightly.sh").read_text()


@pytest.mark.parametrize("form", FORMS)
def test_a_resource_as_people_save_it_is_repaired_in_place(repo, form):
    text = '# Café\n[project.scripts]\nflat = "shop.rates:FlatRate"\n'
    repo.commit("Start", SHOP | {"plugins.toml": FORMS[form](text)})
    repo.write(RENAMED)
    assert ("plugins.toml", 3, 20) in {(f.path, f.line, f.column) for f in repo.project.fix().fixed}
    assert (repo.path / "plugins.toml").read_bytes() == FORMS[form](text.replace("Flat", "Fixed"))


@pytest.mark.parametrize(
    "form", ["json", "sarif", "github", "gitlab", "rdjson", "markdown", "html"]
)
def test_every_format_has_the_findings_in_resources(repo, form):
    stale(repo, SHOP | {"a.md": "`FlatRate` <script>alert(1)</script>\n"}, RENAMED)
    done = repo.run("check", "--format", form)
    assert (done.returncode, "pyproject.toml" in done.stdout) == (1, True), done.stderr
    assert form != "html" or "<script>alert" not in done.stdout


def test_random_moves_leave_no_path_behind_after_fix(repo):
    rng = random.Random(0)
    folders = ["tools", "tools/ci", "ops", "ops/old", "bin"]
    scripts = {f"{rng.choice(folders)}/step{n}.sh": f"echo step {n}\n" for n in range(12)}
    kept = {f"{folder}/keep.txt": "" for folder in folders}
    repo.commit("Start", scripts | kept | {"all.sh": "".join(f"sh {path}\n" for path in scripts)})
    for number, path in enumerate(rng.sample(sorted(scripts), 8)):
        repo.write({path: None, f"{rng.choice(folders)}/moved{number}.sh": scripts[path]})
    assert len(repo.project.fix().fixed) == 8
    output = subprocess.check_output(["sh", "-e", "all.sh"], cwd=repo.path, text=True)
    assert output == "".join(f"step {n}\n" for n in range(12))


def test_a_renamed_package_is_followed_into_imports(repo):
    before = {
        "shop/__init__.py": "",
        "shop/cli.py": "def main():\n    return 0\n",
        "run.py": "from shop.cli import main\n\nmain()\n",
        "pyproject.toml": '[project.scripts]\nrun = "shop.cli:main"\n',
    }
    repo.commit("Start", before)
    repo.git("mv", "shop", "store")
    assert [finding.suggestion for finding in repo.project.fix().fixed] == ["store", "store"]
    subprocess.run([sys.executable, "-B", "run.py"], cwd=repo.path, check=True)


def test_settings_handlers_and_templates_that_go_by_other_names(repo):
    actions = ["index", "show", "publish"]
    before = {
        "settings.py": "PAGE_SIZE = 20\n",
        "views.py": "from django.conf import settings\n\nprint(settings.PAGE_SIZE)\n",
        "posts_controller.rb": "class PostsController\n"
        + "".join(f"  def {action}\n  end\n" for action in actions)
        + "end\n",
        "routes.rb": "".join(f'get "/{n}", to: "posts#{name}"\n' for n, name in enumerate(actions)),
        "show.php": "<?php\n" + "".join(f"view('pages.{action}');\n" for action in actions),
    } | {f"views/pages/{action}.blade.php": f"<p>{action}</p>\n" for action in actions}
    after = {
        "settings.py": "ITEMS_PAGE_SIZE = 20\n",
        "posts_controller.rb": before["posts_controller.rb"].replace("publish", "release"),
        "views/pages/show.blade.php": None,
    }
    assert stale(repo, before, after) == {
        ("views.py", 3): ("ITEMS_PAGE_SIZE", "likely"),
        ("routes.rb", 3): ("posts#release", "likely"),
        ("show.php", 3): (None, "possible"),
    }


CHARGE = "def charge_card(amount):\n    return amount\n"
LINE = "class OrderLine:\n    pass\n"
FORM = {key: key.title() for key in ("email", "password", "username", "phone")}
SERVICE = 'import os\n\nos.environ["POSTGRES_PASSWORD"]\n'
TOOL = 'import argparse\n\nargparse.ArgumentParser().add_argument("--output")\n'
MOVE = {"tools/pack.sh": SCRIPT}, {"tools/pack.sh": None, "bin/pack.sh": SCRIPT}
LOOK_ALIKES = {
    "a patch of a function that has moved": (
        {"shop/orders.py": CHARGE},
        {"shop/orders.py": "TAX = 1\n", "shop/payments.py": CHARGE},
        {"test_a.py": 'from mock import patch\n\npatch("shop.orders.charge_card")\n'},
    ),
    "another function of that name": (
        {"shop/cli.py": "def main():\n    return 0\n"},
        {"shop/cli.py": "TAX = 1\n", "shop/wipe.py": "def main():\n    print('wiped')\n"},
        {"setup.cfg": "[scripts]\nshop = shop.cli:main\n"},
    ),
    "another empty file": (
        {"data/banned.txt": ""},
        {"data/banned.txt": None, "data/admins.txt": ""},
        {"run.sh": "cat data/banned.txt\n"},
    ),
    "a file that is named like a module": (
        {"shop/db.py": CHARGE},
        {"shop/db.py": None, "shop/database.py": CHARGE},
        {"run.sh": "cp shop.db /backup\n"},
    ),
    "a task that keeps its name": (
        {"shop/tasks.py": f'@task(name="shop.tasks.charge_card")\n{CHARGE}'},
        {"shop/tasks.py": f'@task(name="shop.tasks.charge_card")\n{CHARGE.replace("card", "it")}'},
        {"beat.yml": "task: shop.tasks.charge_card\n"},
    ),
    "a table, a map of old names, and another's class": (
        {"shop/lines.py": LINE},
        {"shop/lines.py": LINE.replace("Line", "Item")},
        {
            "a.py": 'TABLE = "OrderLine"\nOLD = {"shop.lines.OrderLine": 1}\n',
            "README.md": "Call `stripe.OrderLine.create`.\n",
        },
    ),
    "a form's field": (
        {"en.json": json.dumps(FORM, indent=1)},
        {"en.json": json.dumps(FORM, indent=1).replace('"email"', '"emails"')},
        {"form.js": "".join(f"this.register('{key}');\n" for key in FORM)},
    ),
    "another container's variable": (
        {"app.py": SERVICE},
        {"app.py": SERVICE.replace("POSTGRES", "APP_POSTGRES")},
        {"compose.yml": "db:\n  environment:\n    POSTGRES_PASSWORD: a\n"},
    ),
    "a variable that the change misspells": (
        {"app.py": SERVICE},
        {"app.py": SERVICE.replace("PASSWORD", "PASSWROD")},
        {".env": "POSTGRES_PASSWORD=a\n"},
    ),
    "another program's option": (
        {"shipit.py": TOOL},
        {"shipit.py": TOOL.replace("--output", "--target")},
        {"ci.sh": "pylint shipit --output a\nshipit build; curl --output b\n"},
    ),
    "a file of the same name in another repository": (
        *MOVE,
        {"README.md": "[Theirs](https://github.com/other/kit/blob/main/tools/pack.sh)\n"},
    ),
    "a path in a container, a bucket or another project": (
        *MOVE,
        {
            "Dockerfile": 'COPY tools/pack.sh /opt/\nCMD ["tools/pack.sh"]\n',
            "ci.sh": "cd /tmp/other && sh tools/pack.sh\nsh $HOME/tools/pack.sh\n",
            "a.py": 'KEY = "tools/pack.sh"\n',
        },
    ),
}


@pytest.mark.parametrize("case", LOOK_ALIKES)
def test_fix_leaves_what_may_mean_something_else(repo, case):
    before, after, users = LOOK_ALIKES[case]
    repo.commit("Start", {"shop/__init__.py": ""} | before | users)
    repo.write(after)
    assert repo.project.fix().fixed == []


def test_a_folder_s_name_is_no_mention_of_it(repo):
    before = {
        "docker/Dockerfile": "FROM a\n",
        "application/a.txt": "a\n",
        "ci.yml": "uses: docker/build-push-action@v5\ntype: application/json\n",
    }
    assert stale(repo, before, {"docker/Dockerfile": None, "application/a.txt": None}) == {}


def test_a_setting_that_its_file_goes_on_serving_is_not_stale(repo):
    names = [f"LIMIT_{word}" for word in ("HOST", "PORT", "USER", "PAGE", "FILE", "PEER")]
    defaults = [f"{name} = 1\n" for name in names]
    before = {
        "defaults.py": "".join(defaults),
        "app.py": "".join(f'settings.get("{name}")\n' for name in names),
    }
    shim = """
def __getattr__(name):
    if name == "LIMIT_PEER":
        warn("LIMIT_PEER is deprecated")
        return 1
"""
    rest = "from warnings import warn\n" + "".join(defaults[:-1])
    assert list(stale(repo, before, {"defaults.py": rest})) == [("app.py", 6)]
    repo.stage({"defaults.py": rest + shim})
    assert repo.project.check().findings == []


def test_a_removed_ruby_class_may_have_been_a_dependency_s(repo):
    before = {
        "patch.rb": "module Linter\n  class SpeedPlugin\n    VERSION = 1\n  end\nend\n",
        "lint.yml": "plugin_class_name: Linter::SpeedPlugin\n",
    }
    assert set(stale(repo, before, {"patch.rb": "VERSION = 1\n"}).values()) == {(None, "possible")}


def test_a_variable_that_is_no_longer_read_may_be_another_program_s(repo):
    before = {
        "app.py": 'import os\n\nprint(os.getenv("LD_PRELOAD"))\n',
        "Dockerfile": "FROM a\nENV LD_PRELOAD=libfast.so\n",
    }
    assert stale(repo, before, {"app.py": "print(1)\n"}) == {}

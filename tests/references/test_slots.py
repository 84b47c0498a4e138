"""Strings that are missing from the table which their slot has learned."""

import json
import random
import subprocess
import sys

import pytest

WORDS = "title empty subtotal discount checkout shipping coupon quantity remove summary taxes total"
KEYS = [*WORDS.split(), "item_removed_ok", "max_connections"]


def lines(form, keys=KEYS):
    return "".join(form.replace("KEY", key) + "\n" for key in keys)


def found(repo, files, path, added):
    """Commit some files, stage a line in one of them, and return what `check` and `scan` say."""
    repo.commit("Start", files)
    repo.stage({path: files.get(path, "") + added + "\n"})
    checked, scanned = repo.project.check().findings, repo.project.scan(history=False).findings
    assert {(f.path, f.line) for f in scanned} <= {(f.path, f.line) for f in checked}
    return checked


TABLES = {
    "lang/en.json": json.dumps({"cart": dict.fromkeys(KEYS, "Some text")}, indent=1),
    "lang/en.yml": "en:\n  cart:\n" + lines("    KEY: Some text"),
    "lang/en/cart.yaml": lines("KEY: Some text"),
    "texts.toml": "[cart]\n" + lines('KEY = "Some text"'),
    "texts.ini": "[cart]\n" + lines("KEY = 100% text"),
    "texts.properties": lines("cart.KEY : Some text"),
    "texts.po": lines('msgid "cart.KEY"\nmsgstr "Some text"\n'),
    "texts.resx": "<root>\n"
    + lines('<data name="cart.KEY"><value>Text</value></data>')
    + "</root>",
    "lang/en/cart.php": "<?php\nreturn [\n" + lines("    'KEY' => 'Some text',") + "];\n",
}


@pytest.mark.parametrize("table", TABLES)
def test_each_format_gives_a_table(repo, table):
    files = {table: TABLES[table], "cart.php": "<?php\n" + lines("echo trans('cart.KEY');")}
    [finding] = found(repo, files, "cart.php", "echo trans('cart.item_removed');")
    assert (finding.kind, finding.found) == ("key", "cart.item_removed")
    assert finding.suggestion == "cart.item_removed_ok"
    assert "14 of the 15 strings given to `trans` are keys in " in finding.message
    [place] = finding.evidence
    assert "item_removed_ok" in TABLES[table].split("\n")[place.line - 1]


CALLS = {
    "a.py": ("", 't("cart.KEY")', ""),
    "a.ts": ("", "i18n.t(`cart.KEY`);", ""),
    "a.rb": ("", 't "cart.KEY"', ""),
    "a.go": ("package a\nfunc f() {\n", 'T("cart.KEY")', "}\n"),
    "A.java": ("class A { void f() {\n", 'texts.getString("cart.KEY");', "} }\n"),
    "B.java": ("class B {\n", '@Value("${cart.KEY}") int KEY;', "}\n"),
    "a.cshtml": ("", '<p>@Texts["cart.KEY"]</p>', ""),
    "A.cs": ("class A { void F() {\n", 'Show(texts["cart:KEY"]);', "} }\n"),
    "a.rs": ("fn f() {\n", 't!("cart.KEY");', "}\n"),
    "a.c": ("void f(void) {\n", 'tr("cart.KEY");', "}\n"),
    "a.kt": ("fun f() {\n", 'tr("cart.KEY")', "}\n"),
    "a.swift": ("func f() {\n", 'tr("cart.KEY")', "}\n"),
    "a.html.twig": ("", "<p>{{ 'cart.KEY'|trans }}</p>", ""),
    "a.blade.php": ("", "<p>@lang('cart.KEY')</p>", ""),
    "a.html.erb": ("", "<p><%= t('cart.KEY') %></p>", ""),
    "a.html": ("", '<p>{% translate "cart.KEY" %}</p>', ""),
    "a.vue": ("<template>\n", "<p>{{ $t('cart.KEY') }}</p>", "</template>\n"),
}


@pytest.mark.parametrize("path", CALLS)
def test_each_language_and_template_has_slots(repo, path):
    opening, call, ending = CALLS[path]
    table = {"lang/en.json": TABLES["lang/en.json"], "main.py": "print(1)\n"}
    repo.commit("Start", table | {path: opening + lines(call) + ending})
    repo.stage({path: opening + lines(call, [*KEYS, "shiping"]) + ending})
    for report in repo.project.check(), repo.project.scan(history=False):
        [finding] = [finding for finding in report.findings if finding.kind == "key"]
        assert (finding.line, finding.confidence) == (opening.count("\n") + 15, "likely")
        assert finding.suggestion in ("cart.shipping", "cart:shipping")


SHOP = {"lang/en.json": TABLES["lang/en.json"], "cart.js": lines("t('cart.KEY');")}


@pytest.mark.parametrize(
    ("files", "line"),
    [
        ({}, "t('cart.' + name);"),
        ({}, "t('cart.title_short', 'Cart');"),
        ({}, "t('cart.item_removed', { context: 'ok' });"),
        ({}, "t('cart.title.0');"),
        ({}, "t('cart.item_' + name, `cart.${name}`);"),
        ({}, "t('cart.shiping'); // codenat: ignore[key]"),
        ({"codenat.toml": 'allow = ["cart.shiping"]\n'}, "t('cart.shiping');"),
        ({"codenat.toml": 'kinds = ["name"]\n'}, "t('cart.shiping');"),
        ({"lang/extra.json": '{"cart": {"shiping": "Text",'}, "t('cart.shiping');"),
        ({"lang/en.json": TABLES["lang/en.json"][:-1]}, "t('cart.shiping');"),
        ({"more.js": "window.texts['cart.shiping'] = 'Text';\n"}, "t('cart.shiping');"),
        ({"more.js": "window.addText('cart.shiping', 'Text');\n"}, "t('cart.shiping');"),
        ({"more.json": '{"cart": {"item_one": "a", "item_other": "b"}}'}, "t('cart.item');"),
    ],
)
def test_a_name_that_may_be_right_is_no_finding(repo, files, line):
    assert found(repo, SHOP | files, "cart.js", line) == []


def test_a_key_that_only_a_translation_has_is_missing(repo):
    german = TABLES["lang/en.json"].replace("shipping", "shiping")
    assert len(found(repo, SHOP | {"lang/de.json": german}, "cart.js", "t('cart.shiping');")) == 1


def test_a_slot_that_takes_sentences_has_no_table(repo):
    catalogue = lines('msgid "KEY"\nmsgstr ""\n')
    code = lines('_("KEY")') + lines('_("Your KEY is ready")')
    repo.commit(
        "Start", {"texts.pot": catalogue, "a.py": "from gettext import gettext as _\n" + code}
    )
    repo.stage({"b.py": 'from gettext import gettext as _\n\n_("basket")\n'})
    assert repo.project.check().findings == []


def test_settings_in_a_literal_and_as_attributes(repo):
    files = {
        "defaults.py": "DEFAULTS = {\n" + lines('    "KEY": 1,') + "}\n",
        "use.py": "def use(settings, conf):\n" + lines('    print(settings.get("KEY"), conf.KEY)'),
    }
    added = '    print(settings.get("max_connection"))\n    print(conf.item_removed)'
    findings = found(repo, files, "use.py", added)
    assert {f.suggestion for f in findings} == {"max_connections", "item_removed_ok"}


def test_an_attribute_that_is_unpacked_into_is_not_read(repo):
    files = {
        "defaults.py": "DEFAULTS = {\n" + lines('    "KEY": 1,') + "}\n",
        "use.py": "def use(conf, pair):\n" + lines("    print(conf.KEY)"),
    }
    assert not found(repo, files, "use.py", "    conf.item_removed, conf.max_connections = pair")


def test_an_event_that_is_emitted_under_another_name(repo):
    events = ["order.placed", "order.paid", "order.packed", "order.refunded", "user.joined"]
    files = {
        "listen.js": lines("bus.on('KEY', log);", [*events, "order.shipped"]),
        "orders.js": lines("this.emit('KEY', order);", events),
    }
    repo.commit("Start", files)
    repo.stage({"ship.js": "this.hub.emit('order.shiped');\nthis.hub.emit('stock.low');\n"})
    [finding] = repo.project.check().findings
    assert (finding.kind, finding.line, finding.suggestion) == ("key", 1, "order.shipped")


def test_an_environment_variable_that_is_set_under_another_name(repo):
    files = {
        ".env.example": "export SHOP_SECRET='a b'\nDATABASE_URL=\n",
        "Dockerfile": "ENV SHOP_PORT=80\n",
        "compose.yml": "environment:\n  - MAIL_HOST=mail\n",
        "README.md": "Set `LOG_LEVEL`.\n",
        "a.py": "import os\n\n"
        + lines('os.getenv("KEY")', ["SHOP_SECRET", "SHOP_PORT", "HOME"])
        + lines('os.environ["KEY"]', ["MAIL_HOST", "LOG_LEVEL"]),
    }
    added = 'os.environ.get("DATABSE_URL")\nos.getenv("XDG_CACHE_HOME")'
    [finding] = found(repo, files, "a.py", added)
    assert finding.suggestion == "DATABASE_URL"


def test_typescript_reads_the_environment_too(repo):
    names = ["SHOP_SECRET", "SHOP_PORT", "MAIL_HOST", "DATABASE_URL"]
    files = {
        ".env": lines("KEY=a", names),
        "a.ts": lines("console.log(process.env.KEY);", names[:3]),
    }
    [finding] = found(repo, files, "a.ts", "console.log(process.env.DATABSE_URL);")
    assert finding.suggestion == "DATABASE_URL"


def test_a_template_that_goes_by_a_dotted_name(repo):
    files = {f"views/cart/{key}.blade.php": "<p></p>\n" for key in KEYS}
    files["a.php"] = "<?php\n" + lines("view('cart.KEY');")
    [finding] = found(repo, files, "a.php", "view('cart.chekout');")
    assert finding.suggestion == "cart.checkout"


def test_templates_and_assets_that_do_not_exist(repo):
    files = {f"shop/templates/shop/{key}.html": "<p></p>\n" for key in KEYS}
    files |= {f"assets/css/{key}.css": "" for key in KEYS} | {"assets/css/theme.scss": ""}
    files["base.html"] = lines("{% static 'css/KEY.css' %}") + "{% static 'css/theme.css' %}\n"
    files["views.py"] = "def view(render, request):\n" + lines(
        '    render(request, "shop/KEY.html")'
    )
    repo.commit("Start", files)
    repo.stage({"page.html": "{% static 'css/totals.css' %}\n"})
    repo.stage({"views.py": files["views.py"] + '    render(request, "shop/basket.html")\n'})
    assert {(f.kind, f.found, f.suggestion) for f in repo.project.check().findings} == {
        ("undefined", "css/totals.css", "css/total.css"),
        ("undefined", "shop/basket.html", None),
    }


def test_a_route_s_handler_that_does_not_exist(repo):
    files = {
        "carts_controller.rb": "class CartsController\n" + lines("  def KEY; end") + "end\n",
        "routes.rb": lines('get "/KEY", to: "carts#KEY"'),
    }
    [finding] = found(repo, files, "routes.rb", 'get "/pay", to: "carts#chekout"')
    assert (finding.kind, finding.suggestion) == ("undefined", "carts#checkout")


PACKAGE = {
    "src/shop/__init__.py": "",
    "src/shop/rates.py": "import math\n\n\nclass FlatRate:\n    def price(self):\n        pass\n",
    "src/shop/lazy.py": "def __getattr__(name):\n    return name\n",
}


@pytest.mark.parametrize(
    ("path", "line", "suggestion"),
    [
        ("tests/test_a.py", 'mock.patch("shop.rates.FlatRate.prise")', "price"),
        ("tests/test_a.py", 'mock.patch("shop.rate.FlatRate")', "rates"),
        ("tests/test_a.py", 'mock.patch("shop.rates.requests")', None),
        ("tests/test_a.py", 'mock.patch.object(shop.rates.FlatRate, "prise")', "price"),
        ("settings.py", 'RATES = ["shop.rtaes.FlatRate"]', "rates"),
        ("pyproject.toml", '[project.scripts]\nshop = "shop.rates:main"', None),
        ("setup.cfg", "[options]\nscripts =\n    shop = shop.rates:FlatRates", "FlatRate"),
        ("settings.py", 'RATE = "shop.rates.FlatRates"', "FlatRate"),
    ],
)
def test_a_dotted_name_that_leads_nowhere(repo, path, line, suggestion):
    files = PACKAGE | {"tests/test_a.py": "from unittest import mock\n\nimport shop.rates\n\n"}
    [finding] = found(repo, files, path, line)
    assert (finding.kind, finding.suggestion, finding.confidence) == (
        "undefined",
        suggestion,
        "likely",
    )


def test_much_that_looks_like_a_dotted_name_is_sound(repo):
    names = "shop.cfg shop.access shop.rates.timeout shop.lazy.Any shop.rates.math.anything"
    code = lines('print("KEY")', names.split()) + lines(
        "mock.patch(KEY)",
        [
            '"shop.rates.open"',
            '"shop.rates.extra", create=True',
            '"os.nothing"',
            '"shop.rates.math"',
        ],
    )
    code += 'dict(name="shop.rates.FlatRates")\nTASK = "shop.rates.FlatRates"\n'
    assert found(repo, PACKAGE, "a.py", f"from unittest import mock\n{code}") == []


def test_a_class_of_a_package_and_a_property_that_is_named_after_one(repo):
    files = {"a/b/ParcelJob.java": "package a.b;\nclass ParcelJob { static int MAX_SIZE; }\n"}
    added = '<b><job class="a.b.ParcelJobs"/><c v="a.b.ParcelJob.maxSize"/><c v="a.b.R"/></b>'
    [finding] = found(repo, files, "beans.xml", added)
    assert (finding.found, finding.suggestion) == ("ParcelJobs", "ParcelJob")


def test_a_stored_index_gives_what_a_new_one_does(repo, tmp_path, monkeypatch):
    rng, table = random.Random(0), dict.fromkeys(KEYS, "Text")
    repo.commit("Start", SHOP | {f"page{n}.js": "t('cart.title');\n" for n in range(24)})
    for step in range(5):
        del table[rng.choice(sorted(table))]
        edits = {
            f"page{n}.js": f"t('cart.{rng.choice(KEYS)}s');\n" for n in rng.sample(range(24), 1)
        }
        filler = {f"more{n}.js": f"t('cart.title', {step});\n" for n in range(rng.choice([1, 12]))}
        repo.write(edits | filler | {"lang/more.json": json.dumps({"other": table})})
        warm = repo.project.scan(history=False, sensitivity="high").findings
        with monkeypatch.context() as patch:
            patch.setenv("CODENAT_CACHE_DIR", str(tmp_path / f"cold{step}"))
            assert repo.project.scan(history=False, sensitivity="high").findings == warm
        assert warm or step > 2


def test_a_commit_with_no_string_and_no_removal_loads_none_of_this(repo):
    repo.commit("Start", SHOP)
    repo.stage({"cart.js": SHOP["cart.js"] + "export const double = (n) => 2 * n;\n"})
    program = (
        "import sys, codenat; codenat.Project().check()\n"
        "print([name for name in sys.modules if name.startswith('codenat.references')])"
    )
    assert subprocess.check_output([sys.executable, "-c", program], cwd=repo.path) == b"[]\n"


def test_a_name_for_objects_of_several_sorts_reads_no_table(repo):
    keys = ["title", "filename", "owner", "weight", "height", "colour"]
    others = ["seek", "flush", "fileno", "detach"]
    files = {
        "api.py": "REPLY = {\n" + lines('    "KEY": 1,', keys) + "}\n",
        "use.py": "def use(f):\n" + lines("    print(f.KEY)", keys + others),
    }
    assert not [one for one in found(repo, files, "use.py", "    f.rfilename") if one.kind == "key"]

"""Files that are not code: their parsers, ignore comments, baselines and the editor."""

import asyncio

import pytest
from lsprotocol import types
from support import FORMS
from support.editor import edited, editor_in

from codenat.fixes.ignore_comments import ignore_edit
from codenat.references.data_files import entries_of

PACKAGE = {"shop/__init__.py": "", "shop/rates.py": "class FlatRate:\n    pass\n"}
BROKEN = "rate: shop.rates:FlatRates\n"
LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


@pytest.mark.parametrize(
    ("syntax", "text"),
    [
        ("JSON", "[" * 100_000),
        ("YAML", "[" * 100_000),
        ("YAML", LAUGHS),
        ("YAML", "a: &a [*a]"),
        ("TOML", "a = "),
        ("INI", "[a]\n= b"),
        ("dotenv", "A='b"),
        ("properties", "a=\\u12"),
        ("PO", "README.md"),
        ("XML", '<!DOCTYPE a [<!ENTITY b SYSTEM "secret.txt">]><a>&b;</a>'),
    ],
    ids=lambda value: value[:12],
)
def test_a_broken_or_endless_file_gives_no_entries(syntax, text):
    assert entries_of(syntax, text) is None


def test_yaml_s_tags_are_not_run_and_its_merges_are_followed():
    text = "base: &base\n  host: !!python/object/apply:os.exit [1]\nlive:\n  <<: *base\n  on: yes\n"
    keys = [".".join(entry.keys) for entry in entries_of("YAML", text) if not entry.is_item]
    assert keys == ["base", "base.host", "live", "live.host", "live.on"]


@pytest.mark.parametrize("form", FORMS)
def test_a_resource_as_people_save_it_has_the_same_finding(repo, form):
    repo.stage(PACKAGE | {"rates.yml": FORMS[form](f"# Café\nname: é\n{BROKEN}")})
    [finding] = repo.project.check().findings
    assert (finding.path, finding.line, finding.column) == ("rates.yml", 3, 18)


@pytest.mark.parametrize(
    ("path", "text", "line", "expected"),
    [
        ("a.yml", "a:\r\n  b: c\r\n", 2, "a:\r\n  # X\r\n  b: c\r\n"),
        ("a.yml", "a: |\n  one\n  two\n", 3, None),
        ("a.json", '{\n"a": "b"\n}', 2, None),
        ("a.xml", "<a>\n <b/>\n</a>", 2, "<a>\n <!-- X -->\n <b/>\n</a>"),
        ("Makefile", "all:\n\tsh a.sh\n", 2, "all:\n# X\n\tsh a.sh\n"),
        ("a.sh", "cp a \\\n  b\n", 2, None),
        ("a.sh", "cat <<END\nb\nEND\n", 2, None),
        ("a.twig", "<p>\n{{ t('a') }}\n</p>", 2, "<p>\n{# X #}\n{{ t('a') }}\n</p>"),
        ("a.twig", "<a\n href='b'>", 2, None),
        ("a.md", "A\n\n```\nb\n```\n", 4, "A\n\n<!-- X -->\n\n```\nb\n```\n"),
        ("a.md", "```\na\n\nb\n```\n", 4, None),
        ("a.rst", "A\n\nb\nc\n", 4, "A\n\n.. X\n\nb\nc\n"),
    ],
)
def test_a_comment_goes_only_where_it_is_one(path, text, line, expected):
    edit = ignore_edit(path, text, line, "stale")
    assert (edit and edit.applied(text).replace("codenat: ignore[stale]", "X")) == expected


def test_fix_silences_a_finding_by_a_comment_or_by_its_name(repo):
    repo.commit("Start", PACKAGE | {"a.yml": BROKEN, "b.json": '{"rate": "shop.rates:main"}\n'})
    done = repo.run("fix", input="i\nl\n")
    assert "ignored 1, allowed 1 name" in done.stdout, done
    assert (repo.path / "a.yml").read_text() == f"# codenat: ignore[undefined]\n{BROKEN}"
    assert repo.project.scan(history=False).findings == []


def test_a_baseline_follows_a_finding_in_a_resource_and_hides_no_copy(repo):
    repo.commit("Start", PACKAGE | {"a.yml": BROKEN, "codenat.toml": 'baseline = "known.json"\n'})
    assert "holds 1 finding" in repo.run("baseline").stdout
    repo.commit("Accept it")
    assert repo.project.scan(history=False).findings == []
    assert len(repo.project.scan(history=False, baseline=False).findings) == 1
    repo.stage({"a.yml": None, "b.yml": f"name: b\n{BROKEN}"})
    assert repo.project.scan(history=False).findings == []
    repo.commit("Move it")
    repo.stage({"a.yml": BROKEN, "b.yml": None})
    repo.commit("Move it back")
    repo.stage({"c.yml": BROKEN})
    assert [finding.path for finding in repo.project.check().findings] == ["c.yml"]


def test_one_resource_can_be_scanned_and_has_no_ranked_lines(repo):
    repo.commit("Start", PACKAGE | {"a.yml": BROKEN})
    report = repo.json("scan", "a.yml")
    assert ([f["path"] for f in report["findings"]], report["lines"]) == (["a.yml"], [])
    assert "Did you mean `FlatRate`?" in repo.run("scan", "a.yml").stdout


@pytest.mark.slow
def test_the_editor_gets_findings_and_repairs_in_a_resource(repo):
    repo.commit("Start", PACKAGE)

    async def session():
        async with editor_in(repo.path) as editor:
            editor.open("rates.yml", BROKEN, "yaml")
            await editor.found("rates.yml", 1)
            repair, ignore, _ = await editor.fixes("rates.yml")
            texts = [
                edited(BROKEN, *a.edit.changes[editor.uri("rates.yml")]) for a in (repair, ignore)
            ]
            assert texts == [
                "rate: shop.rates:FlatRate\n",
                f"# codenat: ignore[undefined]\n{BROKEN}",
            ]
            assert not await editor.client.text_document_hover_async(
                types.HoverParams(**editor.at("rates.yml", 0, 2))
            )
            assert editor.messages == []

    asyncio.run(session())

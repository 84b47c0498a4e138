"""The scripts of Vue and Svelte components, and of HTML pages."""

import asyncio

import pytest
from support.editor import editor_in
from support.embedded import VUE, repaired, span_in

import codenat
from codenat.sources.content import code_to_read
from codenat.sources.languages import language_of
from codenat.syntax.lexer import lex_file
from codenat.syntax.listing import list_tokens
from codenat.syntax.stream import LONG_STRING

PIECES = [
    "<script>let größe = f('é😀', 1)\n</script>",
    "<script>\nconst a = {{ user|json }}, b = '{% url 'home' %}', c_{{n}} = 2 // d\n</script >",
    '<script type="application/json">{"a": 1}</script>',
    "<p title='a > b'>é😀 {{ a < b }}</p>",
    "<!-- <script>no()</script> -->",
    "<!-- codenat: ignore -->",
    "<style>p { color: red }</style>",
    "\n",
]


def lexed(path, text):
    return lex_file(code_to_read(text, language_of(path), False), language_of(path))


def scripts(path, text):
    code = code_to_read(text, language_of(path), False)
    return code if isinstance(code, str) else code.blanked.split()


@pytest.mark.parametrize("name", ["a.vue", "a.svelte", "a.html"])
def test_the_place_of_each_token_spells_it(tmp_path, rng, name):
    for _ in range(20):
        text = "".join([PIECES[0], *rng.choices(PIECES, k=8)])
        at = rng.randrange(len(PIECES[0]), len(text) + 1)
        text = text[:at] + rng.choice(["", "<", '"', "<!--", "{{", "<script>"]) + text[at:]
        saved = text.replace("\n", rng.choice(["\n", "\r\n"]))
        (file := tmp_path / name).write_bytes(saved.encode(rng.choice(["utf-8", "utf-8-sig"])))
        tokens = [each for each in list_tokens(file).tokens if each.kind != "layout"]
        spans = [span_in(text, each) for each in tokens]
        assert len(tokens) > 8
        assert all(
            n.text in (text[a:b], LONG_STRING) for n, (a, b) in zip(tokens, spans, strict=True)
        )
        assert (edges := [n for span in spans for n in span]) == sorted(edges)


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("a.vue", "<script>a</script>\n<script setup>b</script>", ["a", "b"]),
        ("a.vue", '<script setup lang="ts" generic="T extends A<B>">a</script>', ["a"]),
        ("a.vue", "<template><template /><script>no</script></template><script>a</script>", ["a"]),
        ("a.vue", "<docs>\n<script>no</script>\n</docs>\n<script>a</script>", ["a"]),
        ("a.vue", '<script src="./a.js" />\n<template><p /></template>', "without code"),
        ("a.vue", '<script lang="coffee">a</script>', "codenat does not read scripts in coffee"),
        ("a.vue", "<!-- This file is generated. Do not edit. -->\n<script>a</script>", "generated"),
        ("a.svelte", "<svelte:head><script>no</script></svelte:head><script>a</script>", ["a"]),
        ("a.svelte", "<Title /><br>{@html '<script>no</script>'}<script module>a</script>", ["a"]),
        ("a.svelte", "<script>a", ["a"]),
        ("a.html", "<BODY><SCRIPT TYPE='text/JavaScript; x=y'>a</SCRIPT></BODY>", ["a"]),
        ("a.html", '<script type=module>a</script><script type="importmap">{}</script>', ["a"]),
        ("a.html", '<script type="text/x-template"><p>no</p></script>', "without code"),
        ("a.html", '<script src="a.js">no</script>', "without code"),
        ("a.html", '<p title="<script>no</script>"><textarea><script>no</script>', "without code"),
        ("a.html", f"<p>{'f(a);' * 400}</p><script>a</script>", ["a"]),
        ("a.html", f"<script>{'f(a);' * 400}</script>", "minified"),
        ("a.html", '<meta name="generator" content="Docs 2"><script>a</script>', "generated"),
        ("a.html", "<script>{ __sveltekit_1x = {} }</script>", "generated"),
    ],
    ids=range(19),
)
def test_which_scripts_are_read(path, text, expected):
    assert scripts(path, text) == expected


@pytest.mark.parametrize("junk", ["<a ", "<a b='", "<!--", "<p>", "</p>", "a-", "{{", "{%", "a"])
def test_long_runs_of_what_is_never_closed(junk):
    run = junk * 20_000
    for path in ("a.html", "a.vue"):
        assert scripts(path, f"<script>a</script>{run}") == ["a"]


def test_a_use_in_the_template_is_a_read():
    script = "<script setup>\nimport UserCard from './c'\nlet shown, hidden, tint\n</script>"
    markup = '<template><user-card v-if="shown" /></template><style>p { a: v-bind(tint) }</style>'
    stream = lexed("a.vue", script + markup)
    reads = dict(
        zip(map(stream.name, stream.definitions.name), stream.definitions.reads, strict=True)
    )
    assert reads == {"UserCard": 1, "shown": 1, "hidden": 0, "tint": 1}


def test_a_servers_tags_are_one_token_each_and_the_rest_parses():
    stream = lexed("a.html", f"{PIECES[1]}<script>\n<% if (a) {'{'} %>\nf(<?= $x ?>)\n</script>")
    assert not stream.unparsed.any()
    assert not {"user", "json", "url", "home", "if", "$x"}.intersection(stream.words)


@pytest.mark.parametrize("windows", [False, True])
def test_a_finding_can_be_applied(repo, windows):
    content = VUE.replace("\n", "\r\n").encode("utf-8-sig") if windows else VUE.encode()
    repo.stage({"Cart.vue": content})
    [finding] = (report := repo.project.check()).findings
    assert repaired(content, finding) == content.replace(b"shiping", b"shipping")
    assert [(each.language, each.lines) for each in report.files] == [("vue", 4)]
    assert repo.project.explain("Cart.vue", 9).finding.suggestion == "shippingCost"


@pytest.mark.parametrize(
    "text",
    [
        VUE.replace("Cost);", "Cost); // codenat: ignore"),
        f"<!-- codenat: ignore-file -->\n{VUE}",
    ],
)
def test_comments_silence(repo, text):
    repo.stage({"Cart.vue": text})
    report = repo.project.check()
    assert (report.findings, len(report.lines)) == ([], 4)


def test_a_change_to_the_template_judges_no_line_and_a_component_has_history(repo):
    repo.commit("Add", {"Cart.vue": VUE})
    repo.stage({"Cart.vue": VUE.replace("<template>", "<template>\n  <hr>")})
    assert repo.project.check().lines == []
    repo.commit("Fix the cost", {"Cart.vue": VUE.replace("shiping", "shipping")})
    assert repo.project.scan().summary.fixes == 1


def test_pages_without_scripts_change_nothing(shop):
    shop.commit("Fix the title", {"basket0.py": "title = 1\n", "docs.txt": "<p>"})
    before = shop.json("scan", "--all")
    shop.git("mv", "docs.txt", "docs.html")
    assert shop.json("check", "docs.html")["skipped"] == []
    shop.git("commit", "-q", "--amend", "--no-edit")
    assert shop.json("scan", "--all") == before


def test_completion_and_search_see_the_script_alone(repo):
    function = "/** Weigh the parcels. */\nfunction weigh(all: number[]) {}\n</script>"
    repo.write({"Cart.vue": VUE.replace("</script>", function)})
    offset = VUE.index("shiping") + 4
    best = repo.project.complete("Cart.vue", VUE, offset)[0]
    assert (best.text, VUE[best.start : best.end]) == ("shippingCost", "shipingCost")
    assert repo.project.complete("Cart.vue", VUE, VUE.index("label") + 2) == []
    for language in ("vue", "javascript"):
        [hit] = repo.project.search("weigh parcels", language=language)
        assert (hit.line, hit.summary) == (11, "Weigh the parcels.")


@pytest.mark.slow
def test_the_server_places_a_finding_in_a_component(repo):
    async def session():
        async with editor_in(repo.path) as editor:
            editor.open("Cart.vue", VUE, "vue")
            [diagnostic] = await editor.found("Cart.vue", 1)
            start = diagnostic.range.start
            assert VUE.split("\n")[start.line][start.character :].startswith("shipingCost")
            assert "shippingCost" in await editor.labels("Cart.vue", start.line, start.character)

    asyncio.run(session())


def test_scan_counts_the_files_in_languages_that_it_does_not_read(shop):
    others = ["a/A.hs", "a/B.hs", "a/c.jl", "vendor/D.hs", "README.md"]
    shop.write(dict.fromkeys(others, "x\n"))
    assert (
        "Not read: 3 files in other languages (2 Haskell, 1 Julia)\n"
        in shop.run("scan", "--details").stdout
    )
    assert shop.json("scan")["summary"]["unread"][0] == {"language": "Haskell", "files": 2}
    assert shop.project.scan("basket0.py").summary.unread == ()
    with pytest.raises(codenat.Error, match="except in Haskell and Julia"):
        shop.project.scan("a")

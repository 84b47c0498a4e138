"""Writing a file loses nothing, and goes nowhere that the user did not mean."""

import json
import os
import subprocess

import pytest
from support import BASKET, SLIP, WITH_SLIP, write

import codenat
from codenat.cli.outputs import PLOT, REPORT, require_harmless, require_replaceable
from codenat.fixes.allow_list import allow
from codenat.reports.formats import FORMATS
from codenat.reports.svg import picture
from codenat.storage.files import write_file

SOURCES = {
    "a.py": "a = 1\n",
    "empty.go": "",
    "wide.cs": "class A {}\n".encode("utf-16"),
    "build.sh": "make\n",
    "tool": "#!/usr/bin/env perl\n",
    "index.html": "<!doctype html><script>a()</script>",
    "notes.ipynb": "{}",
    "codenat.toml": "",
}


@pytest.mark.parametrize("name", SOURCES)
def test_source_code_is_no_output_even_through_a_link(tmp_path, name):
    require_harmless(tmp_path / name)
    write(tmp_path, SOURCES)
    (tmp_path / "report.txt").symlink_to(name)
    for path in (name, "report.txt"):
        with pytest.raises(codenat.Error, match="would be lost"):
            require_harmless(tmp_path / path)


@pytest.mark.parametrize(
    "command",
    ["check --worktree", "scan", "review", "baseline", "backtest", "lm train .", "lm text ."],
)
def test_no_command_writes_over_source_code(shop, command):
    done = shop.run(*command.split(), "-o", "basket0.py")
    assert (done.returncode, shop.git("status", "--short")) == (2, "")
    assert "basket0.py holds source code" in done.stderr


WRITTEN_BY_HAND = {
    "README.md": "# Shop\n\nRun `codenat scan`, which prints:\n\n### codenat: no findings\n",
    "package.json": '{"schema": 1, "name": "shop", "runs": []}\n',
    "requirements.txt": "prices\nowner\n",
    "logo.svg": '<svg xmlns="http://www.w3.org/2000/svg"><title>Shop</title></svg>\n',
    "photo.png": b"\x89PNG\r\n\x1a\n\0\0",
    "codenat-baseline.json": '{"schema": 1, "findings": [\n]}\n',
}


@pytest.mark.parametrize("name", WRITTEN_BY_HAND)
def test_no_file_of_the_users_passes_for_a_report(tmp_path, name):
    write(tmp_path, WRITTEN_BY_HAND)
    with pytest.raises(codenat.Error, match="is not a report of codenat's, and would be lost"):
        require_replaceable(tmp_path / name, REPORT)


def test_no_command_writes_over_the_users_other_files(shop):
    shop.commit("Add", WRITTEN_BY_HAND)
    shop.write({"notes.txt": "Not committed yet.\n"})
    for command in (
        "scan -o README.md",
        "scan -o notes.txt",
        "check --format json -o package.json",
        "review --format markdown -o README.md",
        "backtest -o README.md",
        "backtest --plot logo.svg",
        "rerank ruff.sarif -o package.json",
        "lm train . -o photo.png",
        "lm mix a b --dev . -o README.md",
        "lm eval a . -o README.md",
        "lm export a -o README.md",
        "lm import a -o README.md",
        "lm text . -o requirements.txt",
    ):
        done = shop.run(*command.split())
        assert done.returncode == 2 and "would be lost" in done.stderr, command
    assert shop.git("status", "--short") == "?? notes.txt"
    assert (shop.path / "notes.txt").read_text() == "Not committed yet.\n"


def test_no_report_replaces_the_baseline_or_linked_settings(shop):
    shop.commit("Add postage", {"basket0.py": WITH_SLIP})
    command = ("scan", "--format", "json", "-o")
    assert shop.run(*command, "codenat.json").returncode == 0
    (shop.path / "codenat.toml").symlink_to("shared.toml")
    shop.write({"shared.toml": 'baseline = "codenat.json"\n'})
    before = (shop.path / "codenat.json").read_text()
    assert "is the baseline that the settings name" in shop.run(*command, "codenat.json").stderr
    assert "would be lost" in shop.run(*command, "codenat.toml").stderr
    assert (shop.path / "codenat.json").read_text() == before
    assert shop.run("baseline", "-o", "codenat.json").returncode == 0


@pytest.mark.parametrize("form", ["text", *FORMATS])
def test_a_report_in_any_format_can_be_written_again(shop, form):
    command = ("check", "--exit-zero", "--format", form, "-o", "report")
    assert shop.run(*command).returncode == 0
    shop.stage({"basket0.py": WITH_SLIP})
    assert shop.run(*command).returncode == 0
    shop.git("add", "report")
    assert shop.run(*command).returncode == 0


def test_every_other_output_can_be_written_again(shop):
    shop.stage({"basket0.py": WITH_SLIP})
    shop.run("check", "--format", "sarif", "-o", "own.sarif")
    for command in (
        "review -o a",
        "review --format markdown -o b",
        "backtest -o c",
        "backtest --format json -o d",
        "rerank own.sarif --format text -o e",
        "lm train . -o model",
        "lm export model -o model.arpa.gz",
        "lm eval model . -o f",
        "lm eval model . -o g.csv",
        "lm eval model . --tokens -o h",
        "lm eval model . --format json -o i",
        "lm text . -o tokens.txt",
    ):
        assert [shop.run(*command.split()).returncode for _ in range(2)] == [0, 0], command
    shop.write({f"basket{n}.py": BASKET.format(n=n + 20) for n in range(12)})
    assert shop.run("lm", "text", ".", "-o", "tokens.txt").returncode == 0
    assert "is not a report" in shop.run("scan", "-o", "model").stderr


def test_a_plot_can_be_drawn_again(tmp_path):
    write(tmp_path, {"curves.svg": picture("30 bugs", 720, 440, [])})
    require_replaceable(tmp_path / "curves.svg", PLOT)


def test_an_earlier_report_is_replaced_but_no_input(shop):
    for form in ("text", "html", "json"):
        assert shop.run("scan", "--format", form, "-o", "report.html").returncode == 0
    for command in ("scan -o report.html --baseline", "backtest -o a.svg --plot"):
        done = shop.run(*command.split(), f"./{command.split()[2]}")
        assert done.returncode == 2 and "both name" in done.stderr
    assert json.loads((shop.path / "report.html").read_text())["findings"] == []


@pytest.mark.parametrize(
    ("link", "target", "output"),
    [
        ("codenat.json", "../outside.txt", "codenat.json"),
        ("codenat.json", "../not-yet.txt", "codenat.json"),
        ("codenat.json", "README.md", "codenat.json"),
        ("reports", "..", "reports/outside.txt"),
        ("reports", ".git", "reports/config"),
        ("reports", "..", "mine/outside.txt"),
    ],
)
def test_a_committed_link_does_not_choose_what_is_written(shop, tmp_path, link, target, output):
    (shop.path / link).symlink_to(target)
    (shop.path / "mine").symlink_to(link)
    require_harmless(shop.path / output)
    shop.git("add", link)
    with pytest.raises(codenat.Error, match=f"{link} is a link that came with the checkout"):
        require_harmless(shop.path / output)


def test_harmless_links_are_followed(shop, tmp_path):
    (shop.path / "latest").symlink_to("docs")
    shop.commit("Link", {"docs/a.md": "Words.\n"})
    (shop.path / "docs/mine.json").symlink_to(tmp_path / "kept.json")
    assert shop.run("scan", "--format", "json", "-o", "latest/mine.json").returncode == 0
    assert json.loads((tmp_path / "kept.json").read_text())["findings"] == []


@pytest.mark.parametrize(
    ("command", "opening"),
    [
        ("scan --findings-only -o /dev/stdout", "basket0.py:16"),
        ("baseline -o /dev/fd/1", '{"schema": 1'),
    ],
)
def test_standard_output_is_written_to_and_not_replaced(shop, tmp_path, command, opening):
    shop.commit("Add postage", {"basket0.py": WITH_SLIP})
    (log := tmp_path / "build.log").write_text("earlier\n")
    with log.open("a") as stream:
        shop.run(*command.split(), capture_output=False, stdout=stream, stderr=subprocess.PIPE)
        stream.write("later\n")
    first, *middle, last = log.read_text().splitlines()
    assert (first, last) == ("earlier", "later")
    assert middle[0].startswith(opening) and "added" not in middle[-1]


def test_any_open_descriptor_is_written_to(tmp_path):
    with (log := tmp_path / "log").open("ab", buffering=0) as stream:
        stream.write(b"a")
        write_file(tmp_path / f"/dev/fd/{stream.fileno()}", b"b")
        stream.write(b"c")
    assert log.read_text() == "abc"


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_an_edit_keeps_the_owner(shop):
    shop.write({"basket0.py": WITH_SLIP, "codenat.toml": ""})
    files = [shop.path / "basket0.py", shop.path / "codenat.toml"]
    for file in files:
        os.chown(file, 1234, 4321)
    shop.project.fix()
    allow(shop.project.root, "colour")
    assert "shiping" not in files[0].read_text() and "colour" in files[1].read_text()
    assert {(file.stat().st_uid, file.stat().st_gid) for file in files} == {(1234, 4321)}


def test_a_file_with_another_hard_link_is_left_alone(shop, tmp_path):
    shop.write({"basket0.py": WITH_SLIP, "basket1.py": BASKET.format(n=1) + SLIP})
    (other := tmp_path / "other.py").hardlink_to(shop.path / "basket0.py")
    assert "basket0.py has other hard links" in shop.run("fix", "--yes").stderr
    assert other.samefile(shop.path / "basket0.py") and other.read_text() == WITH_SLIP
    assert "shiping" not in (shop.path / "basket1.py").read_text()


def test_no_name_is_allowed_in_gits_own_files(shop):
    shop.write({".git/info/exclude": "# Nothing.\n"})
    (shop.path / "codenat.toml").symlink_to(".git/info/exclude")
    with pytest.raises(codenat.Error, match="a link out of the project"):
        allow(shop.project.root, "colour")

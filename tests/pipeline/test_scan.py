import hashlib
import json
import os
import pty
import re
import signal
import subprocess
import sys
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import BASKET, SLIP_LINE, WITH_SLIP, baskets, write
from support.processes import run

import codenat

ODD = BASKET.format(n=0) + "        yield lambda q: q @ ~q[::3] ** zeta\n"


def test_json_has_the_documented_shape(shop):
    report = shop.json("scan", "--all")
    assert " ".join(report) == "schema summary findings lines files skipped warnings functions"
    assert list(report["lines"][0]) == [
        "path",
        "line",
        "tokens",
        "entropy",
        "z",
        "suspicion",
        "risk",
    ]
    own = {line["line"]: line["tokens"] for line in report["lines"] if line["path"] == "basket0.py"}
    assert own == {4: 3, 5: 10, 6: 5, 7: 5, 9: 8, 10: 9, 12: 6, 13: 10}
    assert [report["summary"][key] for key in ("files", "lines", "tokens")] == [12, 96, 672]
    assert len(shop.json("scan", "--top", "3")["lines"]) == 3


@pytest.mark.parametrize("sort", ["risk", "suspicion", "entropy"])
def test_lines_come_in_order(shop, sort):
    shop.write({"basket0.py": WITH_SLIP})
    for top in (None, 10):
        figures = [getattr(line, sort) for line in shop.project.scan(sort=sort, top=top).lines]
        assert figures == sorted(figures, reverse=True)
        assert figures[0] > figures[-1]


def test_an_odd_line_tops_a_three_file_project(tmp_path):
    write(tmp_path / "small", baskets(3) | {"basket0.py": ODD})
    lines = codenat.Project(tmp_path / "small").scan(sort="entropy").lines
    assert (lines[0].path, lines[0].line) == ("basket0.py", 14)
    assert abs(np.mean([line.z for line in lines])) < 0.3


@pytest.mark.slow
def test_a_lines_figures_do_not_depend_on_the_paths_scanned(repo):
    repo.commit(
        "Start",
        {f"m{n}.py": BASKET.format(n=n) * (n + 20) for n in range(30)} | {"m0.py": WITH_SLIP},
    )
    whole = [line for line in repo.project.scan().lines if line.path == "m0.py"]
    for ours, theirs in zip(repo.project.scan("m0.py").lines, whole, strict=True):
        for name in ("line", "entropy", "z", "suspicion", "risk"):
            assert getattr(ours, name) == pytest.approx(getattr(theirs, name), abs=2e-4)


@pytest.mark.parametrize("sort", ["risk", "entropy"])
def test_imports_data_and_hashes_do_not_crowd_the_top(shop, sort):
    digests = [hashlib.sha256(bytes([n])).hexdigest() for n in range(20)]
    table = "".join(
        f'    ("{each}", {int(each[:5], 16)}, {int(each[5:9], 16)}),\n' for each in digests
    )
    imports = "".join(f"from m{each[:6]} import n{each[6:12]}\n" for each in digests)
    packed = " + ".join(f"f{each[:4]}(x{each[4:8]}, y{each[8:12]}, z)" for each in digests)
    imports += "".join(f'K = "{b64encode(bytes.fromhex(each)).decode()}"\n' for each in digests)
    shop.write({"table.py": f"{imports}T = [\n{table}]\nU = {packed}\n"})
    report = shop.project.scan(top=10, sort=sort)
    assert "table.py" not in {line.path for line in report.lines}
    assert not report.findings


def test_explain_agrees_with_scan_and_points_at_the_usage(shop):
    shop.write({"basket0.py": WITH_SLIP})
    [line] = [each for each in shop.project.scan("basket0.py").lines if each.line == SLIP_LINE]
    explanation = shop.project.explain("basket0.py", SLIP_LINE)
    assert (explanation.entropy, explanation.z, explanation.risk) == (
        line.entropy,
        line.z,
        line.risk,
    )
    assert np.mean([token.bits for token in explanation.tokens]) == pytest.approx(
        line.entropy, abs=1e-3
    )
    expected = explanation.tokens[-1].expected[0]
    assert (expected.text, expected.usage) == ("shipping_cost", "self . shipping_cost")
    assert expected.count == 36
    assert "self.shipping_cost" in WITH_SLIP.split("\n")[expected.place.line - 1]
    text = shop.run("explain", f"basket0.py:{SLIP_LINE}:9").stdout
    assert "appears 36 times" in text and text.count("has no `shiping_cost`") == 1


def test_paths_are_named_from_the_root_wherever_the_command_runs(shop):
    shop.write({"sub/a.py": WITH_SLIP})
    report = json.loads(run(shop.path / "sub", "scan", "--format", "json").stdout)
    assert [file["path"] for file in report["files"]] == ["sub/a.py"]
    for place in ("a.py:4", "sub/a.py:4"):
        assert run(shop.path / "sub", "explain", place).stdout.startswith("sub/a.py:4")


@pytest.mark.slow
def test_explain_shows_just_the_findings_of_scan(shop):
    weak = BASKET.format(n=1).replace("self.owner, self.s", "self.owner, self.owner, self.s")
    shop.write({"basket0.py": WITH_SLIP, "basket1.py": weak})
    report = shop.project.scan(["basket0.py", "basket1.py"], history=False)
    shown = (shop.project.explain(each.path, each.line, history=False) for each in report.lines)
    assert [each.finding for each in shown if each.finding] == report.findings != []


def test_kinds_command(tmp_path):
    listed = run(tmp_path, "kinds").stdout.splitlines()
    assert {"name", "stale", "undefined"} < {row.split()[0] for row in listed}
    assert [row for row in listed if row.startswith("unused") and row.endswith("Off by default.")]
    assert [row for row in listed if row.startswith("swap") and row.endswith("rules are on.")]
    assert [row for row in listed if row.startswith("unnatural") and row.endswith("--max-z`.")]
    assert "box.left_padding" in run(tmp_path, "kinds", "copy").stdout
    refused = run(tmp_path, "kinds", "cpy")
    assert (refused.returncode, "choose from name" in refused.stderr) == (2, True)


def test_tokens_command(shop):
    first = shop.json("tokens", "basket0.py")["tokens"][1]
    assert (first["text"], first["line"], first["column"], first["role"]) == (
        "Basket0",
        4,
        7,
        "class",
    )
    assert "Basket0" in shop.run("tokens", "basket0.py").stdout


@pytest.mark.slow
def test_the_text_report_reads_without_colour_and_source_stays_text(shop):
    shop.write({"basket0.py": ODD + 'print("[red]\x1b[2J\x1b]0;x\x07\u202e:smile:", zeta)\n'})
    text = shop.run("scan", "--all", "--details").stdout
    assert "12 files" in text
    assert "Least natural files" in text
    assert "^^^^" in text
    assert "[red]" in text
    assert ":smile:" in text
    assert not set(text) & set("\x1b\x07\u202e")
    coloured = shop.run("scan", "--all", env={"FORCE_COLOR": "1", "TERM": "xterm"}).stdout
    assert "\x1b[1;31m" in coloured or "\x1b[31m" in coloured
    assert "\x1b[2J" not in coloured
    assert shop.run("scan", "--all", env={"PYTHONIOENCODING": "ascii"}).returncode == 0


def test_output_goes_to_a_file(shop):
    assert shop.run("scan", "-o", "../report.txt").stdout == ""
    assert "12 files" in (shop.path.parent / "report.txt").read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["scan", "nowhere"], "nowhere does not exist"),
        (["scan", "--rev", "v9"], "'v9' is not a commit"),
        (["scan", "nowhere", "--rev", "HEAD"], "nowhere does not exist in HEAD"),
        (["scan", "notes"], "no source files"),
        (["scan", "vendor"], "1 vendored"),
        (["scan", ".", ".."], "outside the repository"),
        (["scan", "--top", "3", "--all"], "either --top or --all"),
        (["scan", "--format", "xml"], "'xml'"),
        (["scan", "-o", "no/such/file"], "folder that exists"),
        (["scan", "--baseline", "basket0.py"], "nor a JSON report"),
        (["explain", "basket0.py"], "not a place"),
        (["explain", "basket0.py:99"], "no line 99"),
        (["explain", "basket0.py:1"], "holds no code"),
        (["tokens", "notes/a.txt"], "known language"),
        (["check", "nowhere.py"], "does not track nowhere.py"),
        (["check", "--base", "v9"], "'v9' is not a commit"),
        (["backtest", "--plot", "a.png"], "writes SVG"),
        (["rerank", "nowhere.sarif"], "cannot read"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(shop, arguments, cause):
    shop.write({"notes/a.txt": "x", "vendor/a.py": "x = 1"})
    done = shop.run(*arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr


def test_a_closed_pipe_leaves_no_traceback(shop):
    reader, writer = os.pipe()
    os.close(reader)
    done = shop.run("scan", "--all", capture_output=False, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, "")


@pytest.mark.slow
def test_progress_shows_on_a_terminal_and_ctrl_c_leaves_no_traceback(repo):
    repo.write({f"m{n}.py": BASKET.format(n=n) * 300 for n in range(150)})
    terminal, child = pty.openpty()
    command = [sys.executable, "-m", "codenat", "scan"]
    options = {"stdout": subprocess.DEVNULL, "stderr": child, "start_new_session": True}
    # A test run in the background inherits a disposition that ignores Ctrl-C.
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    process = subprocess.Popen(
        command, cwd=repo.path, env=os.environ | {"TERM": "xterm"}, **options
    )
    os.close(child)
    shown = b""
    while b"ing" not in shown:
        shown += os.read(terminal, 4096)
    os.killpg(process.pid, signal.SIGINT)
    with pytest.raises(OSError):  # Every process has let go of the terminal.
        while True:
            shown += os.read(terminal, 4096)
    os.close(terminal)
    assert process.wait() == 130
    assert b"Traceback" not in shown


@pytest.mark.slow
def test_a_project_serves_several_threads_and_never_prints(shop, capfd):
    project = shop.project
    with ThreadPoolExecutor(4) as pool:
        reports = list(pool.map(lambda _: project.scan(), range(4)))
    assert all(report == reports[0] and report.lines for report in reports)
    assert capfd.readouterr() == ("", "")


def test_json_needs_neither_rich_nor_torch(shop):
    imported = shop.run("scan", "--format", "json", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "numpy" in imported
    assert " rich" not in imported
    assert "torch" not in imported


def test_a_format_and_a_file_that_do_not_go_together(shop):
    assert "--format html" in shop.run("scan", "-o", "../a.html").stderr
    assert shop.run("scan", "--format", "text", "-o", "../a.html").stderr == ""
    terminal, child = pty.openpty()
    done = shop.run(
        "scan", "--format", "html", capture_output=False, stdout=child, stderr=subprocess.PIPE
    )
    os.close(child), os.close(terminal)
    assert (done.returncode, "add -o report.html" in done.stderr) == (2, True)


def test_the_help_cuts_no_summary_short(tmp_path):
    for group in ([], ["lm"], ["hook"]):
        assert "..." not in run(tmp_path, *group, "--help").stdout.partition("Commands:")[2]


@pytest.mark.parametrize("form", ["text", "github"])
def test_redirected_output_is_utf8_whatever_the_code_page(shop, form):
    shop.stage({"größe模块.py": WITH_SLIP, "模块.hs": ""})
    done = shop.run("check", ".", "模块.hs", "--format", form, env={"PYTHONIOENCODING": "cp1252"})
    assert "größe模块.py" in done.stdout and "模块.hs" in done.stderr


def test_the_carets_of_a_top_line_stand_under_the_token_that_its_reason_names(shop):
    lines = ["def box(shape, scale):"]
    lines += [
        f"    outer_{n} = shape.{n} * scale + shape.margin_width" for n in ("width", "height")
    ]
    lines += ["    return outer_width, outer_height, shape.margin_height\n"]
    shop.commit("Add", {"box.py": "\n".join(lines), "empty.py": ""})
    rows = shop.run("scan", "box.py", "empty.py").stdout.split("\n")
    at = rows.index(lines[2])
    assert "`margin_height` may fit better than `margin_width`" in rows[at - 1]
    assert rows[at + 1] == " " * lines[2].index("margin_width") + "^" * len("margin_width")
    assert not [row for row in rows if "empty.py" in row]


def test_by_default_the_text_has_findings_ten_places_and_one_line_of_summary(planted):
    planted.git("checkout", "-q", planted.origin)
    planted.write(baskets() | {"basket0.py": WITH_SLIP, "codenat.toml": 'kinds = ["name"]\n'})
    findings, places, summary = planted.run("scan").stdout.split("\n\n")
    assert findings.startswith("Findings\nbasket0.py:16:") and places.startswith("Worth reading")
    reasons = re.findall(r"(?m)^\w+\.py:\d+  (.*)", places)
    assert len(reasons) == 10 and not re.search("bits|entropy|risk|z [+-]", "".join(reasons))
    assert summary.startswith("1 finding in 24 files") and summary.count("\n") == 1


def test_an_explanation_starts_with_what_is_odd_and_what_is_usual(shop):
    shop.write({"basket0.py": WITH_SLIP})
    first, *rest = shop.run("explain", "basket0.py:16").stdout.split("\n")
    assert first.endswith(
        "What is odd here is `shiping_cost`, where `shipping_cost` would be usual."
    )
    assert any(row.startswith("token ") for row in rest)
    assert shop.project.explain("basket1.py", 6).summary.startswith("Nothing")

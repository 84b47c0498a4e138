"""The judge as users meet it. This downloads SmolLM2-135M."""

import asyncio
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from support import BASKET, HALF_EDITED, MARKER, ROOT, WITH_SLIP, places, write
from support.editor import editor_in
from support.judges import tiny_model
from support.processes import children

import codenat
from codenat.judge import combination
from codenat.judge.causal import CausalModel

REAL = "HuggingFaceTB/SmolLM2-135M"
SLIP = """
def duration(span, parse_time):
    start_time = parse_time(span.start)
    end_time = parse_time(span.start)
    return end_time - start_time, span.end
"""
ODD_BUT_RIGHT = """
def transposed(source, target):
    target.rows = source.columns
    target.columns = source.rows
    target.name = source.name
    target.kind = source.kind
"""
CASES = ["copy/go/fields.go", "copy/python/subwords.py", "name/python/misspelled.py"]


@pytest.fixture
def tiny(tmp_path):
    return tiny_model(tmp_path / "tiny")


def site(folder, code):
    """Return the environment in which each Python process first runs some code."""
    write(folder, {"site/sitecustomize.py": f"import sys\n{code}\n"})
    return {"PYTHONPATH": str(folder / "site")}


def test_a_real_model_raises_a_slip_and_lowers_a_false_alarm(repo, tmp_path):
    cases = {name: (ROOT / "tests/corpus" / name).read_text() for name in CASES}
    repo.stage({name: MARKER.sub("", text) for name, text in cases.items()})
    repo.stage({"span.py": SLIP, "table.py": ODD_BUT_RIGHT})
    judged, stages = codenat.Project(repo.path, judge=REAL), []
    judged._progress = lambda stage, done, total: stages.append(stage)
    repo.write({"codenat.toml": "judge-seconds = 600\n"})
    assert set(places(judged.check())) >= {
        (name, text.count("\n", 0, match.start()) + 1)
        for name, text in cases.items()
        for match in MARKER.finditer(text)
    }
    assert "Judging" in stages

    [slip, *_] = judged.explain("span.py", 4).opinions
    assert (slip.found, slip.suggestion) == ("start", "end")
    assert slip.judge > combination.NEUTRAL and slip.suspicion > slip.counts
    assert slip.counts == pytest.approx(repo.project.explain("span.py", 4).suspicion, abs=1e-3)
    odd = judged.explain("table.py", 4).opinions
    assert odd and all(each.suspicion < each.counts - 1 for each in odd)

    [heard], [alone] = (
        [n for n in each.review("span.py").lines if n.line == 4] for each in (judged, repo.project)
    )
    assert heard.suspicion == slip.suspicion and heard.risk > alone.risk

    report = judged.scan("span.py", sort="suspicion")
    assert (report.lines[0].line, report.lines[0].suspicion) == (4, slip.suspicion)
    # Every answer is stored, so no process needs torch.
    env = site(
        tmp_path, "sys.addaudithook(lambda e, a: e == 'import' and a[0] == 'torch' and 1 / 0)"
    )
    done = repo.run("explain", "span.py:4", env=env | {"CODENAT_JUDGE": REAL})
    assert f"{slip.counts:+6.1f}  {slip.judge:+6.1f}" in done.stdout, done.stderr


def test_the_model_is_loaded_only_for_a_guess_near_its_threshold(shop, tiny):
    project, before = codenat.Project(shop.path, judge=tiny), set(children())
    shop.stage({"basket0.py": BASKET.format(n=0) + "\nLIMIT = 10\n"})
    assert (project.check().findings, set(children())) == ([], before)
    shop.stage({"box.py": HALF_EDITED})
    shop.write({"codenat.toml": "judge-seconds = 600\n"})
    # A model that cannot predict code has next to no say.
    [judged], [alone] = project.check().findings, shop.project.check().findings
    assert 0 < abs(judged.suspicion - alone.suspicion) < 0.2
    assert len(set(children()) - before) == 1
    del project, judged
    assert set(children()) == before


def test_the_weight_falls_with_the_models_skill_and_never_rises():
    bits = combination.FITTED_BITS
    assert [combination.weight_of(each) for each in (bits / 2, bits, 0.553)] == pytest.approx(
        [0.45, 0.45, 0.31], abs=0.005
    )
    assert combination.gain(1e6, 0) == combination.MOST_GAIN


def test_the_hook_goes_on_when_its_time_is_up(shop, tiny, tmp_path):
    shop.stage({"box.py": HALF_EDITED})
    shop.write({"codenat.toml": f"judge = {json.dumps(tiny)}\njudge-seconds = 1\n"})
    env = site(
        tmp_path, "if 'codenat.judge.worker' in sys.orig_argv: __import__('time').sleep(999)"
    )
    done = shop.run("check", "--fail-on", "possible", env=env)
    assert (done.returncode, "\nbox.py:4:" in done.stdout) == (1, True)
    assert "the judge's 1 s ran out with" in done.stderr
    assert "judge" not in shop.run("check", "--judge", "off").stderr


@pytest.fixture
def hub():
    """A hub that has no model. Yield its environment, and the paths that it is asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(self.path)
            self.send_response(404)
            self.send_header("X-Error-Code", "RepoNotFound")
            self.end_headers()

        do_GET = do_POST = do_HEAD

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        yield {"HF_ENDPOINT": address, "NO_PROXY": "127.0.0.1", "HF_HUB_OFFLINE": "0"}, asked
        server.shutdown()


def test_only_the_user_starts_a_download(shop, hub):
    env, asked = hub
    shop.commit("Add", {"box.py": HALF_EDITED, "codenat.toml": 'judge = "some/model"\n'})
    done = shop.run("check", "--commit", "HEAD", "--fail-on", "possible", env=env)
    assert (done.returncode, asked) == (1, [])
    assert "going on without the judge" in done.stderr and "--judge` once" in done.stderr
    done = shop.run("check", "--commit", "HEAD", "--judge", "some/model", env=env)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "'some/model' cannot be loaded" in done.stderr
    assert asked and all("some/model" in path for path in asked)


def test_without_the_extra(shop, tmp_path):
    shop.stage({"basket0.py": WITH_SLIP})
    env = site(tmp_path, "sys.modules['transformers'] = None") | {"CODENAT_JUDGE": REAL}
    done = shop.run("scan", env=env)
    assert (done.returncode, done.stderr.count("\n"), "'.[judge]'" in done.stderr) == (2, 1, True)
    done = shop.run("check", "--advisory", env=env)
    assert (done.returncode, "shipping_cost" in done.stdout) == (0, True)
    assert "going on without the judge" in done.stderr


def test_the_server_does_not_wait_for_the_judge(repo, tmp_path, monkeypatch):
    """The judge is held back until the counts' finding and a completion have arrived."""
    codenat_toml = f'judge = "{REAL}"\nsensitivity = "high"\n'
    repo.commit("Start", {"codenat.toml": codenat_toml, "span.py": SLIP})
    CausalModel(REAL, may_download=True)  # The server downloads nothing.
    gate = tmp_path / "gate"
    wait = f"while not __import__('os').path.exists({str(gate)!r}): __import__('time').sleep(0.1)"
    env = site(tmp_path, f"if 'codenat.judge.worker' in sys.orig_argv:\n    {wait}")
    monkeypatch.setenv("PYTHONPATH", env["PYTHONPATH"])

    async def session():
        async with editor_in(repo.path) as editor:
            editor.open("table.py", ODD_BUT_RIGHT)
            await editor.found("table.py", 1)
            assert "kind" in await editor.labels("table.py", 5, 26)
            gate.touch()
            await editor.found("table.py", 0)

    asyncio.run(session())

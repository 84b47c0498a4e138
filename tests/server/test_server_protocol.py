"""Bytes go to a `codenat lsp` process, as no well-behaved client would send them."""

import json
import re
import subprocess
import sys

import pytest
from support import WITH_SLIP

COMMAND = [sys.executable, "-P", "-m", "codenat", "lsp"]
PARSE, REQUEST, METHOD, PARAMS, UNINITIALIZED = -32700, -32600, -32601, -32602, -32002


def framed(body, header=b"Content-Length: %d\r\n\r\n"):
    return header % len(body) + body


def message(method, params=None, **more):
    return framed(
        json.dumps({"jsonrpc": "2.0", "method": method, "params": params} | more).encode()
    )


INITIALIZE = message("initialize", {"capabilities": {}}, id="first")
GOODBYE = message("shutdown", {}, id="last") + message("exit")


def exchange(folder, data, *flags):
    done = subprocess.run(
        [*COMMAND, *flags], cwd=folder, input=data, capture_output=True, timeout=60
    )
    bodies = re.split(rb"Content-Length: \d.*?\r\n\r\n", done.stdout, flags=re.DOTALL)[1:]
    return done, list(map(json.loads, bodies))


def test_each_bad_request_gets_its_error_and_the_next_is_served(tmp_path):
    place = {"textDocument": {"uri": "untitled:a"}, "position": {"line": 0, "character": 0}}
    hover, body = "textDocument/hover", b'{"jsonrpc": "2.0", "id": 20, "method": "unknown"}'
    allow = {"command": "codenat.allow", "arguments": ["file:///never/opened.py", "a"]}
    steps = [
        (message(hover, place, id=1), [(1, UNINITIALIZED)]),
        (message("initialize", {"capabilities": 3}, id=2), [(2, PARAMS)]),
        (INITIALIZE, [("first", None)]),
        (INITIALIZE, [("first", REQUEST)]),
        (framed(b'{"jsonrpc": '), [(None, PARSE)]),
        (framed(b'"\xff"'), [(None, PARSE)]),
        (framed(b""), [(None, PARSE)]),
        (framed(b"[" * 100_000), [(None, PARSE)]),
        (framed(b"[]"), [(None, REQUEST)]),
        (framed(b"{}"), [(None, REQUEST)]),
        (message(hover, place, id=3, jsonrpc="1.0"), [(3, REQUEST)]),
        (message(7, id=4), [(4, REQUEST)]),
        (message(hover, place, id=[5]), [(None, REQUEST)]),
        (message("initialized", {}, id=6), [(6, REQUEST)]),
        (message("textDocument/rename", id=7), [(7, METHOD)]),
        (message(hover, id=8), [(8, PARAMS)]),
        (message(hover, place | {"position": {"line": -1, "character": 0}}, id=9), [(9, PARAMS)]),
        (message("textDocument/codeAction", place, id=10), [(10, PARAMS)]),
        (message("codenat/surprisal", id=15), [(15, PARAMS)]),
        (message("codenat/surprisal", {"textDocument": {}}, id=16), [(16, PARAMS)]),
        (message("workspace/executeCommand", allow | {"arguments": []}, id=17), [(17, PARAMS)]),
        (message("workspace/executeCommand", allow, id=18), [(18, PARAMS)]),
        (message("textDocument/didOpen", {}), []),
        (message("$/cancelRequest", {"id": 8}), []),
        (framed(b'{"jsonrpc": "2.0", "id": 11, "error": 1}'), []),
        (framed(body, b"\r\ncontent-length:%d\nContent-Type: text/plain\n\n"), [(20, METHOD)]),
        (framed(body, b"Length: %d\r\n\r\n"), [(None, PARSE)]),
        (framed(body, b"Content-Length: -%d\r\n\r\n"), [(None, PARSE)]),
        (framed(body, b"Content-Length: %d0000000000000\r\n\r\n"), [(None, PARSE)]),
        (b"Content-Length: 5\r\n\r\n" + body, [(None, PARSE)]),
        (message(hover, place, id=12), [(12, None)]),
        (message("shutdown", id=13), [(13, None)]),
        (message(hover, place, id=14), [(14, REQUEST)]),
        (message("exit"), []),
    ]
    done, got = exchange(tmp_path, b"".join(data for data, _ in steps), "--stdio")
    answers = [(each["id"], each.get("error", {}).get("code")) for each in got if "id" in each]
    assert answers == [each for _, expected in steps for each in expected]
    assert done.returncode == 0
    assert [each["method"] for each in got if "method" in each] == ["window/logMessage"]


def test_a_change_before_opening_is_logged_and_does_no_harm(shop):
    document = {"uri": (shop.path / "basket0.py").as_uri(), "version": 1}
    change = {"textDocument": document, "contentChanges": [{"text": "x"}]}
    opened = {"textDocument": document | {"languageId": "python", "text": WITH_SLIP}}
    place = {"textDocument": document, "position": {"line": 9, "character": 35}}
    data = message("textDocument/didChange", change) + message("textDocument/didOpen", opened)
    data += message("textDocument/completion", place, id=1)
    done, got = exchange(shop.path, INITIALIZE + data + GOODBYE)
    assert got[1]["method"] == "window/logMessage"
    assert "send didOpen first" in got[1]["params"]["message"]
    [answer] = [each["result"] for each in got if each.get("id") == 1]
    assert (answer["items"][0]["label"], done.returncode) == ("shipping_cost", 0)


def test_it_ends_with_the_clients_process(tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", "input()"], **pipes) as client:
        flag = f"--clientProcessId={client.pid}"
        with subprocess.Popen([*COMMAND, "--stdio", flag], cwd=tmp_path, **pipes) as server:
            server.stdin.write(INITIALIZE)
            server.stdin.flush()
            assert server.stdout.readline().startswith(b"Content-Length")
            client.communicate(b"\n")
            assert server.wait(30) == 1
    done, _ = exchange(tmp_path, INITIALIZE + GOODBYE, flag)
    assert (done.returncode, b"there is no process" in done.stderr) == (0, True)


@pytest.mark.parametrize("flag", ["--pipe=name", "--socket=1", "--node-ipc"])
def test_other_transports_are_refused(repo, flag):
    done = repo.run("lsp", flag)
    assert (done.returncode, flag.split("=")[0] in done.stderr) == (2, True)

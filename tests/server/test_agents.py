"""`codenat mcp`, as the SDK's own client sees a real process."""

import json
import os
import re
import subprocess
from contextlib import contextmanager

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from support import BASKET, ROOT, SLIP_COLUMN, SLIP_LINE, WITH_SLIP, baskets, isolated_repo

from codenat.agents.members import MOST_NAMES
from codenat.agents.tools import MOST_FINDINGS

TEXTS = ("empty", "full", "paid", "sent", "lost", "late")
TILL = '''import os.path
from basket0 import Basket0

RATES = {"home": 1, "a country that is very far away indeed": {"by_air": 9}}


def translate(key, *,
              count: int = 1,) -> str:
    """Look a message up in the visitor's language."""
    return key * count


class Till:
    def __init__(self):
        self.basket = Basket0("me", 1)

    def messages(self):
        return [MESSAGES]
'''.replace("MESSAGES", ", ".join(f'translate("cart.{text}")' for text in TEXTS[:-1]))
FILES = {
    "till.py": TILL,
    "lang/en.json": json.dumps({"cart": dict.fromkeys(TEXTS, "Text")}),
    "many.py": "".join(f"VALUE_{n} = {n}\n" for n in range(100)),
}


class Agent:
    def __init__(self, portal, client):
        self._portal, self._client = portal, client
        self.tools = portal.call(client.list_tools).tools

    def call(self, tool, **arguments):
        reply = self._portal.call(self._client.call_tool, tool, arguments)
        return reply.content[0].text if reply.is_error else reply.structured_content


@contextmanager
def serving(folder):
    server = StdioServerParameters(command="codenat", args=["mcp", str(folder)], env={**os.environ})
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server)) as client,
    ):
        yield Agent(portal, client)


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with isolated_repo(tmp_path_factory.mktemp("agents")) as repo:
        repo.commit("Start", baskets() | FILES)
        with serving(repo.path) as agent:
            yield repo, agent


@pytest.fixture
def agent(served):
    return served[1]


@pytest.fixture
def till(served):
    yield (repo := served[0])
    repo.git("checkout", "-qf", "main")
    repo.git("clean", "-qfd")


def test_the_tools_describe_themselves_and_only_read(agent):
    assert [tool.name for tool in agent.tools] == ["check", "review", "search", "members"]
    for tool in agent.tools:
        assert tool.annotations.read_only_hint and tool.output_schema
        assert len(tool.description) > 100


def test_a_check_follows_the_edits_and_its_repair_mends_the_slip(till, agent):
    assert agent.call("check")["findings"] == []
    till.write({"basket0.py": WITH_SLIP})

    def state():
        return {path: path.lstat().st_mtime_ns for path in till.path.rglob("*")}

    before = state()
    [slip] = agent.call("check")["findings"]
    assert state() == before
    assert (slip["place"], slip["confidence"]) == (f"basket0.py:{SLIP_LINE}", "certain")
    assert "`Basket0` has no" in slip["message"] and "self.shiping_cost" in slip["code"]
    [edit], lines = slip["repair"], WITH_SLIP.split("\n")
    assert (edit["line"], edit["column"]) == (SLIP_LINE, SLIP_COLUMN)
    old = lines[SLIP_LINE - 1]
    lines[SLIP_LINE - 1] = old[: SLIP_COLUMN - 1] + edit["text"] + old[edit["end_column"] - 1 :]
    till.write({"basket0.py": "\n".join(lines)})
    assert agent.call("check")["findings"] == []


def test_named_files_are_checked_whole_and_a_branch_is_ordered(till, agent):
    till.git("checkout", "-qb", "postage")
    till.commit(
        "Add", {"basket0.py": WITH_SLIP, "basket1.py": BASKET.format(n=1).replace("sum", "max")}
    )
    assert agent.call("check")["findings"] == []
    for path, found in (("basket0.py", 1), (str(till.path / "basket0.py"), 1), ("basket1.py", 0)):
        assert len(agent.call("check", paths=[path])["findings"]) == found
    review = agent.call("review", base="main", top=1)
    assert [hunk["function"] for hunk in review["hunks"]] == ["Basket0.postage"]
    assert "1 finding" in review["summary"] and "2 hunks" in review["summary"]


def test_a_long_answer_is_cut_and_says_so(till, agent):
    till.write({f"new{n}.py": f"def f():\n    return absent_{n}\n" for n in range(30)})
    reply = agent.call("check")
    assert len(reply["findings"]) == MOST_FINDINGS and reply["summary"].startswith("30 findings")
    [listing] = agent.call("members", name="many")["listings"]
    assert (len(listing["names"]), listing["more"]) == (MOST_NAMES, 100 - MOST_NAMES)
    assert (
        agent.call("members", name="many", like="value99")["listings"][0]["names"][0] == "VALUE_99"
    )


def test_search_finds_a_function_by_its_description(agent):
    match = agent.call("search", query="message in the language of a visitor")["matches"][0]
    assert (match["place"], match["name"]) == ("till.py:7", "translate")


BASKET_MEMBERS = ["label(self)", "owner", "shipping_cost", "total(self, prices)"]


@pytest.mark.parametrize(
    ("question", "names"),
    [
        ({"name": "Basket3"}, BASKET_MEMBERS),
        ({"name": "self.basket", "path": "till.py", "line": 18}, BASKET_MEMBERS),
        ({"name": "Till.basket"}, BASKET_MEMBERS),
        ({"name": "translate"}, ["translate(key, *, count: int = 1) -> str"]),
        ({"name": "RATES"}, ["home", "a country that is very far away indeed"]),
        ({"name": "os.path", "path": "till.py", "like": "exist"}, ["exists"]),
        ({"name": "lang/en.json"}, ["cart", *(f"cart.{text}" for text in TEXTS)]),
    ],
)
def test_members_are_those_that_the_name_has(agent, question, names):
    assert agent.call("members", **question)["listings"][0]["names"][: len(names)] == names


def test_the_keys_that_a_function_is_given_are_listed_with_their_evidence(agent):
    _, keys = agent.call("members", name="translate")["listings"]
    assert "cart.late" in keys["names"] and keys["about"].startswith("5 of the 5 strings")


@pytest.mark.parametrize(
    ("tool", "arguments", "complaint"),
    [
        ("check", {"paths": ["../gitconfig"]}, "is outside"),
        ("check", {"paths": ["gone.py"]}, "does not exist"),
        ("check", {"paths": 3}, "valid list"),
        ("review", {"base": "--output=x"}, "is not a commit"),
        ("review", {"top": 0}, "give 1 to"),
        ("search", {"query": " "}, "has no words"),
        ("members", {"name": "nothing"}, "cannot tell what `nothing` is"),
        ("members", {"name": "Till.nothing"}, "ask about `Till`"),
        ("members", {"name": "../other.json"}, "cannot tell"),
        ("members", {"name": "x", "path": "lang/en.json"}, "no file of code"),
        ("members", {"name": "x", "line": 3}, "needs a `path`"),
        ("members", {"name": "x" * 999}, "over 200 characters"),
    ],
)
def test_a_bad_request_gets_a_clear_error(agent, tool, arguments, complaint):
    assert complaint in agent.call(tool, **arguments)


def test_a_link_out_of_the_repository_is_not_read(till, agent, tmp_path):
    (tmp_path / "private.json").write_text('{"password": 1}')
    (till.path / "linked.json").symlink_to(tmp_path / "private.json")
    assert "password" not in str(agent.call("members", name="linked.json"))


def test_the_documented_hook_tells_the_agent_of_a_slip(shop):
    [line] = set(
        re.findall(r'"command": "(codenat check.*?)"', (ROOT / "docs/agents.md").read_text())
    )
    for files, status in (({}, 0), ({"basket0.py": WITH_SLIP}, 2)):
        shop.write(files)
        done = subprocess.run(line, shell=True, cwd=shop.path, capture_output=True, text=True)
        assert (done.returncode, done.stdout, "shipping_cost" in done.stderr) == (
            status,
            "",
            bool(files),
        )

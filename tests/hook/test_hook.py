import pytest
from support import ROOT, WITH_SLIP, Repo


def commit(repo, *options):
    done = repo.attempt("commit", "-m", "Change", *options)
    return done.returncode, done.stdout + done.stderr


@pytest.mark.parametrize("how", [["-a"], ["basket0.py"]])
def test_the_strict_hook_sees_what_is_being_committed(shop, how):
    assert shop.run("hook", "install", "--strict").returncode == 0
    shop.write({"basket0.py": WITH_SLIP})
    status, output = commit(shop, *how)
    assert status and "Did you mean `shipping_cost`?" in output
    shop.write({"basket0.py": WITH_SLIP.replace("shiping", "shipping")})
    assert commit(shop, *how)[0] == 0


def test_the_advisory_hook_never_stops_a_commit(shop):
    shop.run("hook", "install")
    shop.stage({"basket0.py": WITH_SLIP})
    status, output = commit(shop)
    assert status == 0 and "shipping_cost" in output
    shop.stage({"codenat.toml": "broken"})
    assert [shop.run("check", flag).returncode for flag in ("--exit-zero", "--advisory")] == [2, 0]
    status, output = commit(shop)
    assert status == 0 and "not valid TOML" in output


def test_a_linked_worktree_shares_the_hook(shop):
    shop.git("worktree", "add", "-q", "../linked")
    linked = Repo(shop.path.parent / "linked")
    linked.run("hook", "install", "--strict")
    assert (shop.path / ".git/hooks/pre-commit").exists()
    linked.write({"basket0.py": WITH_SLIP})
    status, output = commit(linked, "-a")
    assert status and "shipping_cost" in output


def test_hooks_path_reinstalling_and_uninstalling(shop):
    shop.git("config", "core.hooksPath", "our hooks")
    hook = shop.path / "our hooks/pre-commit"
    assert [shop.run("hook", "install", *flags).returncode for flags in ([], ["--strict"])] == [
        0,
        0,
    ]
    shop.write({"basket0.py": WITH_SLIP})
    assert commit(shop, "-a")[0]
    assert shop.run("hook", "uninstall").returncode == 0
    assert not hook.exists()
    assert "No hook" in shop.run("hook", "uninstall").stdout


@pytest.mark.parametrize("was_ours", [False, True])
def test_nobodys_hook_is_overwritten_or_removed(shop, was_ours):
    hook = shop.path / ".git/hooks/pre-commit"
    if was_ours:
        shop.run("hook", "install")
    with hook.open("a") as file:
        file.write("make lint\n")
    before = hook.read_text()
    assert "add the line" in shop.run("hook", "install").stderr
    assert shop.run("hook", "uninstall").returncode == 2
    assert hook.read_text() == before


@pytest.mark.parametrize(("hook", "stops"), [("codenat", False), ("codenat-strict", True)])
def test_the_pre_commit_framework(shop, tmp_path, monkeypatch, hook, stops):
    """The shipped definitions, but with the codenat that is installed already."""
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    hooks = Repo(tmp_path / "hooks")
    definitions = (
        (ROOT / ".pre-commit-hooks.yaml")
        .read_text()
        .replace("language: python", "language: system")
    )
    rev = hooks.commit("Hooks", {".pre-commit-hooks.yaml": definitions})
    configuration = f"repos:\n- repo: {hooks.path}\n  rev: {rev}\n  hooks:\n  - id: {hook}\n"
    base = shop.commit("Set up", {".pre-commit-config.yaml": configuration})

    def pre_commit(*args):
        done = shop.attempt("-c", "alias.pre=!pre-commit", "pre", *args)
        return done.returncode, done.stdout

    assert pre_commit("install")[0] == 0
    shop.write({"basket0.py": WITH_SLIP})
    outcomes = [commit(shop, "-a")]
    commit(shop, "-a", "--no-verify")
    outcomes += [
        pre_commit("run", "--all-files"),
        pre_commit("run", "--from-ref", base, "--to-ref", "HEAD"),
    ]
    for status, output in outcomes:
        assert (bool(status), output.count("Did you mean `shipping_cost`?")) == (stops, 1)

    # pre-commit passes no names for a commit that only deletes.
    shop.stage({"sale/__init__.py": "", "sale/net.py": "RATE = 1\n"})
    shop.stage({"sale/gross.py": "from .net import RATE\n"})
    commit(shop, "--no-verify")
    shop.stage({"sale/net.py": None})
    status, output = commit(shop)
    assert (bool(status), "sale/gross.py:1" in output, "stale" in output) == (stops, True, True)

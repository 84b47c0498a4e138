"""The check sees the commit that is being made, however git and the hook were started."""

import os
import subprocess

import pytest
from support import BASKET, ROOT, SLIP, WITH_SLIP, Repo, baskets

import codenat

FOUND = "Did you mean `shipping_cost`?"


def set_hook(git_folder, command, name="pre-commit"):
    hook = git_folder / "hooks" / name
    hook.write_text(f"#!/bin/sh\n{command}\n")
    hook.chmod(0o755)


def commit(repo, *options, before=()):
    done = repo.attempt(*before, "commit", "-m", "Change", *options)
    return done.returncode, done.stdout + done.stderr


@pytest.fixture
def nested(repo):
    repo.commit("Start", {f"shop/{name}": text for name, text in baskets().items()})
    return repo


@pytest.mark.parametrize("command", ["check", "check basket0.py"])
@pytest.mark.parametrize("how", ["staged", "-a", "linked", "apart", "apart and relative"])
def test_a_hook_that_changes_folder(nested, how, command):
    git_folder, before = nested.path / ".git", []
    if how == "linked":
        nested.git("worktree", "add", "-q", "../linked")
        nested = Repo(nested.path.parent / "linked")
    elif how.startswith("apart"):
        git_folder = git_folder.rename(nested.path.parent / "store.git")
        before = ["--work-tree=.", f"--git-dir={'../store.git' if 'rel' in how else git_folder}"]
    set_hook(git_folder, f"cd shop && exec codenat {command}")
    nested.write({"shop/basket0.py": WITH_SLIP})
    if how != "-a":
        nested.git(*before, "add", "-u")
    status, output = commit(nested, *["-a"] * (how == "-a"), before=before)
    assert status and "shop/basket0.py:16" in output


def test_a_hook_that_visits_another_repository(shop, tmp_path):
    other = Repo(tmp_path / "other")
    other.commit("Start", baskets())
    other.stage({"basket1.py": BASKET.format(n=1) + SLIP})
    shop.git("worktree", "add", "-q", "../linked")
    set_hook(shop.path / ".git", f"cd {other.path} && exec codenat check")
    for each in (shop, Repo(tmp_path / "linked")):
        each.write({"basket0.py": WITH_SLIP})
        status, output = commit(each, "-a")
        assert status and "basket1.py:16" in output and "basket0.py:16" not in output


def test_a_server_checks_commits_that_are_still_in_quarantine(shop, tmp_path):
    server = shop.clone("server.git", "--bare")
    other = Repo(tmp_path / "other")
    other.commit("Start", {"a.py": "x = 1\n"})
    script = f"read old new ref\n(cd {other.path} && codenat check --commit HEAD) || exit 0\n"
    set_hook(server.path, script + 'exec codenat check --commit "$new"', "pre-receive")
    shop.commit("Add postage", {"basket0.py": WITH_SLIP})
    done = shop.attempt("push", server.path.as_uri(), "main")
    assert done.returncode and FOUND in done.stderr, done.stderr


def test_an_index_that_does_not_exist_is_no_empty_one(shop):
    done = shop.run("check", env={"GIT_INDEX_FILE": "elsewhere/index"})
    assert done.returncode == 2 and "GIT_INDEX_FILE" in done.stderr


@pytest.mark.parametrize("branches", [["one"], ["one", "two"]])
def test_a_clean_merge_passes_its_hook(shop, branches):
    for number, name in enumerate(branches):
        shop.git("checkout", "-q", "-b", name, "main")
        slip = SLIP.replace("shiping", ["shiping", "shippnig"][number])
        shop.commit("Add postage", {f"basket{number}.py": BASKET.format(n=number) + slip})
    shop.git("checkout", "-q", "main")
    shop.commit("Elsewhere", {"a.py": "x = 1\n"})
    command = "touch ../ran; exec codenat check $(git diff --staged --name-only)"
    set_hook(shop.path / ".git", command, "pre-merge-commit")
    shop.git("merge", "--no-edit", *branches)
    assert (shop.path.parent / "ran").exists()


@pytest.mark.parametrize("name", ["-notes.txt", "-old.py", "--all-of-it.md", "-"])
def test_a_staged_name_that_begins_with_a_dash(shop, name):
    shop.stage({name: "x = 1\n", "basket0.py": WITH_SLIP})
    [entry, _] = (
        row.split()[2:] for row in (ROOT / ".pre-commit-hooks.yaml").open() if "entry:" in row
    )
    done = shop.run(*entry, "--format", "github", name, "basket0.py")
    assert (done.returncode, done.stdout.count("::warning")) == (0, 1)
    assert not (shop.path / "ld.py").exists()


def test_staged_links_and_submodules_among_the_names(shop, tmp_path):
    other = Repo(tmp_path / "other")
    other.commit("Start", baskets() | {"basket0.py": WITH_SLIP})
    shop.commit("An old slip", {"lib/old.py": WITH_SLIP})
    (shop.path / "outside").symlink_to("../other")
    (shop.path / "inside").symlink_to("lib")
    (shop.path / "nowhere").symlink_to("gone")
    shop.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", other.path, "module")
    shop.stage({"basket1.py": BASKET.format(n=1) + SLIP.replace("shiping", "shippnig")})
    for name in ("outside", "inside", "nowhere", "module"):
        assert shop.json("check", name)["findings"] == []
        for names in ([name, "basket1.py"], ["basket1.py", name]):
            assert [each["path"] for each in shop.json("check", *names)["findings"]] == [
                "basket1.py"
            ]


def test_a_user_wide_hook_runs_only_where_it_was_installed(shop, tmp_path):
    other = shop.clone("other")
    shop.git("config", "--global", "core.hooksPath", str(tmp_path / "hooks"))
    assert "shared" in shop.run("hook", "install", "--strict").stdout
    for each in (shop, other):
        each.write({"basket0.py": WITH_SLIP})
    assert commit(shop, "-a")[0] and FOUND not in commit(other, "-a")[1]

    other.git("reset", "-q", "HEAD~")
    other.run("hook", "install")
    status, output = commit(other, "-a")
    assert status == 0 and FOUND in output
    assert "stays" in other.run("hook", "uninstall").stdout
    assert "No hook" in other.run("hook", "uninstall").stdout
    assert commit(shop, "-a")[0]


def test_an_old_git_is_named(shop, tmp_path):
    real = subprocess.check_output(["sh", "-c", "command -v git"], text=True).strip()
    (tmp_path / "hooks").mkdir()
    old = f'case "$*" in *version) echo git version 2.29.3;; *) exec {real} "$@";; esac'
    set_hook(tmp_path, old, "git")
    done = shop.run("check", env={"PATH": f"{tmp_path / 'hooks'}:{os.environ['PATH']}"})
    assert (done.returncode, done.stderr) == (
        2,
        "codenat: git 2.29 is too old: install 2.30 or later\n",
    )


def test_a_failure_of_git_is_never_taken_for_an_answer(shop):
    shop.commit("Fix the total", {"basket0.py": WITH_SLIP})
    shop.git("config", "diff.renameLimit", "many")
    with pytest.raises(codenat.Error, match=r"git diff-tree failed.*renamelimit"):
        shop.project.scan()

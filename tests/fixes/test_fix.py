import os
import subprocess
import sys

import pytest
from support import BASKET, FORMS, HALF_EDITED, SLIP, WITH_SLIP, baskets, write

import codenat
from codenat.fixes.patches import patch

pytestmark = pytest.mark.slow

FIXED = WITH_SLIP.replace("shiping", "shipping")
OTHER = BASKET.format(n=1) + SLIP


def read(repo, name="basket0.py"):
    return (repo.path / name).read_bytes().decode()


def git_apply(repo, text):
    subprocess.run(["git", "apply", "--whitespace=nowarn"], cwd=repo.path, input=text, check=True)


@pytest.mark.parametrize("form", [*FORMS, "latin-1"])
def test_only_the_spans_bytes_change(shop, form):
    save = FORMS.get(form, lambda text: text.encode("latin-1", "replace"))
    file = shop.path / (name := 'a "b" č.py')
    file.write_bytes(save(WITH_SLIP))
    file.chmod(0o751)
    git_apply(shop, shop.run("fix", "--diff", encoding=None).stdout)
    assert file.read_bytes() == save(FIXED)
    file.write_bytes(save(WITH_SLIP))
    file.chmod(0o751)
    assert [each.path for each in shop.project.fix().fixed] == [name]
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (save(FIXED), 0o751)


def test_git_applies_any_patch(repo, rng):
    pieces = [b"a", b"b", b"\n", b"\r\n", b"\r", b"\xff", b"\f", b"-- x", b"@@", b"\\"]
    names = ["a b.py", "tab\t.py", "é.py", "back\\slash.py", "d/plain.py", "new\nline.py"]
    old, new = ({n: b"".join(rng.choices(pieces, k=40)) for n in names} for _ in range(2))
    repo.write(old)
    git_apply(repo, b"".join(line for n in names for line in patch(n, old[n], new[n])))
    assert {name: (repo.path / name).read_bytes() for name in names} == new


def test_yes_takes_only_what_is_certain_and_has_one_repair(shop):
    twins = OTHER.replace("self.owner = owner", "self.owner = self.shipping_costs = owner")
    twins = twins.replace("shiping_cost", "shipping_costz")
    shop.write({"basket0.py": WITH_SLIP, "basket1.py": twins, "box.py": HALF_EDITED})
    offered = shop.project.fix(diff=True)
    assert [each.confidence for each in offered.fixed[:2]] == ["certain", "certain"]
    assert (len(offered.fixed), read(shop)) == (3, WITH_SLIP)
    assert shop.run("fix", "--yes").stdout == (
        "basket0.py:16: shiping_cost → shipping_cost\n"
        "basket1.py:16: left `shipping_costz`: `shipping_costs` is as near as `shipping_cost`\n"
        "box.py:4: left `margin_width`: its repair is a guess\n"
        "Fixed 1 finding. 2 left: `codenat fix` asks about each.\n"
    )
    assert [read(shop, n) for n in ("basket0.py", "basket1.py", "box.py")] == [
        FIXED,
        twins,
        HALF_EDITED,
    ]
    again = shop.json("fix", "--yes")
    assert (again["fixed"], again["patch"], len(again["left"])) == ([], "", 2)


def test_a_rename_is_finished_in_other_files(repo):
    use = "from tax import vat_rate\n\nprint(vat_rate(1))\n"
    body = "def vat_rate(price):\n    return price * 20 / 100\n"
    repo.commit("Start", {"tax.py": body, "use.py": use})
    repo.write({"tax.py": body.replace("vat_rate", "sales_tax")})
    repo.project.fix()
    subprocess.run([sys.executable, "use.py"], cwd=repo.path, check=True)
    assert read(repo, "use.py") == use.replace("vat_rate", "sales_tax")
    repo.commit("Rename")
    repo.write({"tax.py": "def is_exempt(good):\n    return good.is_food\n"})
    fixes = repo.project.fix()
    assert ([each.confidence for each in fixes.left], fixes.fixed) == (["certain"], [])


def test_each_answer(shop):
    texts = {f"basket{n}.py": BASKET.format(n=n) + SLIP for n in range(4)}
    texts |= {
        f"basket{n}.py": BASKET.format(n=n) + SLIP.replace("shiping", "shippng") for n in (3, 4)
    }
    shop.write(texts)
    done = shop.run("fix", input="what\na\n\nignore\nl\n")
    assert done.returncode == 0
    assert done.stdout.count("has no `ship") == 4
    assert done.stdout.endswith("5 findings: fixed 1, ignored 1, allowed 1 name.\n")
    assert (read(shop), read(shop, "basket1.py")) == (FIXED, OTHER)
    assert read(shop, "basket2.py") == texts["basket2.py"][:-1] + "  # codenat: ignore[name]\n"
    assert read(shop, "codenat.toml") == 'allow = ["shippng_cost"]\n'
    assert [each.path for each in shop.project.scan().findings] == ["basket1.py"]
    assert shop.run("fix", input="q\n").stdout.endswith("fixed 0, ignored 0, allowed 0 names.\n")
    done = shop.run("fix", input="")
    assert (done.returncode, "--yes or --diff" in done.stderr) == (2, True)


def test_a_file_that_changes_during_the_question_is_refused(shop):
    shop.write({"basket0.py": WITH_SLIP, "basket1.py": OTHER})
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(["codenat", "fix"], cwd=shop.path, **pipes) as process:
        shown = b""
        while b"[q]uit? " not in shown:
            shown += os.read(process.stdout.fileno(), 4096) or pytest.fail(process.stderr.read())
        shop.write({"basket0.py": WITH_SLIP + "# Later work.\n"})
        _, errors = process.communicate(b"a\na\n")
    assert (process.returncode, b"has changed since it was read" in errors) == (2, True)
    assert read(shop) == WITH_SLIP + "# Later work.\n"
    assert read(shop, "basket1.py") == OTHER.replace("shiping", "shipping")


def test_unstaged_work_is_kept(shop):
    shop.stage(
        {"basket0.py": WITH_SLIP, "basket1.py": OTHER, "basket2.py": BASKET.format(n=2) + SLIP}
    )
    edited = OTHER.replace("len(parcels)", "sum(parcels)")
    shop.write({"basket0.py": f"import os\n{WITH_SLIP}# Later.\n", "basket1.py": edited})
    shop.write({"basket2.py": None})
    index = shop.git("write-tree")
    done = shop.run("fix", "--staged", "--yes")
    assert done.returncode == 2
    assert all(
        n in done.stderr for n in ("basket1.py:16 has been edited", "basket2.py is", "git add")
    )
    assert (read(shop), read(shop, "basket1.py")) == (f"import os\n{FIXED}# Later.\n", edited)
    assert shop.git("write-tree") == index


def test_a_branch_and_a_folder_outside_git(shop, tmp_path):
    shop.commit("Old", {"basket1.py": OTHER})
    shop.commit("New", {"basket0.py": WITH_SLIP})
    assert [each.path for each in shop.project.fix(base="HEAD~").fixed] == ["basket0.py"]
    assert shop.project.fix("basket2.py").fixed == []
    write(tmp_path / "plain", baskets() | {"basket0.py": WITH_SLIP})
    codenat.Project(tmp_path / "plain").fix()
    assert (tmp_path / "plain/basket0.py").read_text() == FIXED
    with pytest.raises(codenat.Error, match="no files to fix"):
        shop.clone("bare", "--bare").project.fix()


def test_no_file_outside_the_project_is_edited(shop, tmp_path):
    shop.stage({"basket0.py": WITH_SLIP})
    (shop.path / "basket0.py").rename(outside := tmp_path / "outside.py")
    (shop.path / "basket0.py").symlink_to(outside)
    [refusal] = shop.project.fix(staged=True).refused
    assert ("is a link" in refusal.reason, outside.read_text()) == (True, WITH_SLIP)

"""The manual's set-up for Neovim, typed into by keys."""

import os
import re
import shutil
import subprocess
import time

import pytest
from support import ROOT

PROGRAM = os.environ.get("NVIM_PROGRAM") or shutil.which("nvim")
FINDINGS = (
    "luaeval('vim.iter(vim.diagnostic.get(0)):map(function(d) return d.message end):totable()')"
)
MENU = "map(complete_info().items, 'v:val.word')"


def is_recent():
    check = [PROGRAM, "--clean", "--headless", "+exec has('nvim-0.11') ? 'quit' : 'cquit'"]
    return bool(PROGRAM) and not subprocess.run(check, stdin=subprocess.DEVNULL).returncode


def test_a_bare_name_opens_the_menu_and_a_slip_is_found_without_saving(shop, tmp_path):
    if not is_recent():
        pytest.skip("needs Neovim 0.11 on the PATH, or named in $NVIM_PROGRAM")
    [setup] = re.findall(r"(?s)```lua\n(.*?)```", (ROOT / "docs/editors.md").read_text())
    (tmp_path / "init.lua").write_text(setup)
    shop.commit("Add", {"till.py": "import os\n\n"})
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    options = {"cwd": shop.path, "env": os.environ | {"HOME": str(tmp_path)}}
    socket = "../nvim.socket"  # A whole path may be too long for one.

    def remote(*words):
        command = [PROGRAM, "--clean", "--headless", "--server", socket, *words]
        done = subprocess.run(command, capture_output=True, text=True, timeout=60, **options)
        return done.stdout

    def wait_for(text, expression, keys=""):
        deadline = time.monotonic() + 60
        while text not in (seen := remote("--remote-expr", f"string({expression})")):
            assert time.monotonic() < deadline, seen
            if keys:
                remote("--remote-send", keys)
            time.sleep(0.5 if keys else 0.05)

    command = [PROGRAM, "--headless", "-n", "-u", tmp_path / "init.lua", "--listen", socket]
    with subprocess.Popen([*command, "till.py"], **streams, **options) as editor:
        try:
            wait_for("1", "luaeval('#vim.lsp.get_clients({bufnr = 0})')")
            # It is typed again until the project has been learned.
            wait_for("Basket7", MENU, keys="<Esc>GSb = Bask")
            remote("--remote-send", "<C-n><C-y>")
            wait_for("from basket", "getline(1, '$')")
            remote("--remote-send", "(1, 2)<CR>print(b.shiping_cost)<Esc>")
            wait_for("Did you mean `shipping_cost`?", FINDINGS)
        finally:
            editor.kill()
    assert (shop.path / "till.py").read_text() == "import os\n\n"

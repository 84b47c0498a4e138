"""An installed package, and a project that misspells two of its names."""

SITE = "lib/python3.11/site-packages"
INSTALLED = {
    f"{SITE}/kettle/__init__.py": "raise SystemExit(9)\n\n\ndef boil_water(litres=1): ...\n",
    f"{SITE}/kettle-2.1.dist-info/RECORD": "kettle/__init__.py,,\n",
}
USER = {
    ".gitignore": ".venv/\nnode_modules/\n",
    "tea.py": "import kettle\n\nkettle.boil_watter()\nkettle.boil_water(liters=2)\n",
}

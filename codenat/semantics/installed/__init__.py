"""Find the installed copy of a dependency that a project uses, with a module for each ecosystem.

In go a `Checkout`, the folder of an importing file, and the imported name. Out comes an
`InstalledCopy`, or None. A finder answers only if it is sure. A copy that a manifest, a lock file
or the project's own sources contradict is as good as not installed, so its names are unknown.

For `import requests` in `shop/api.py`, the finder in `python` looks for a virtual environment in
`shop/` and above it, and finds requests 2.32 in `.venv`. `manifests` reads `pyproject.toml` as the
judged tree has it, and `python_pins` sees that its `requests>=2.30` allows that version. So the
answer is that environment's `site-packages`, in which `semantics.dependencies` then reads files.

`node` (with `node_locks`), `cargo`, `go`, `headers`, `composer` and `gems` do the same for
JavaScript, Rust, Go, C, PHP and Ruby. The first two share `semver`. Most can also say whether a
package has some word, by `package_text`. A new finder is a `Finder`, listed in
`Dependencies._finder`.
"""

from codenat.semantics.installed.checkout import Checkout, Finder, InstalledCopy, checkout_of

__all__ = ["Checkout", "Finder", "InstalledCopy", "checkout_of"]

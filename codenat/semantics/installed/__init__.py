"""Find the installed copy of a dependency that a project uses, with a module for each ecosystem.

A finder answers only if it is sure. A copy that a manifest, a lock file or the project's own
sources contradict is as good as not installed, so its names are unknown.
"""

from codenat.semantics.installed.checkout import Checkout, Finder, InstalledCopy, checkout_of

__all__ = ["Checkout", "Finder", "InstalledCopy", "checkout_of"]

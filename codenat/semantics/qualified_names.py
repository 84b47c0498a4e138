"""Follow a qualified name that stands in a string, such as `shop.rates.FlatRate.price`."""

from collections.abc import Sequence

from codenat.semantics.answers import UNKNOWN, Absent, Answer, Namespace, is_found
from codenat.semantics.files import Files
from codenat.semantics.model import SemanticModel
from codenat.semantics.module_namespaces import ModuleNamespace
from codenat.semantics.modules import Definition
from codenat.semantics.name_index import IndexKey
from codenat.semantics.top_level_names import dotted
from codenat.syntax.stream import Role

_MOST_IN_PACKAGE = 300  # Files.


class PackageNamespace(Namespace):
    """The classes of a package that its files declare by name, as in Java, C# and PHP.

    A dependency or a build may add to it, so a class is absent only from the project's own files.
    """

    def __init__(self, classes: dict[str, Definition], title: str) -> None:
        self._classes, self.title = classes, title

    def member(self, name: str) -> Answer:
        return self._classes.get(name) or Absent(self)

    def names(self) -> list[str]:
        return list(self._classes)


class QualifiedNames:
    """Resolves qualified names that begin in the project itself."""

    def __init__(self, model: SemanticModel) -> None:
        self._model, self._files = model, model.files
        self._packages: dict[tuple[str, ...], PackageNamespace | None] = {}

    def answers(self, parts: Sequence[str], folder: str) -> list[Answer]:
        """Return what each part of a name refers to, up to the first that is not found.

        `folder` is where the name is written. An `Absent` has passed the checks of `lacks_member`.
        """
        answers = self._opening(parts, folder)
        for part in parts[len(answers) :]:
            if not (answers and is_found(last := answers[-1])):
                break
            namespace = self._model.class_of(last) if isinstance(last, Definition) else last
            is_known = isinstance(namespace, Namespace)
            answers.append(self._member(namespace, part) if is_known else UNKNOWN)  # type: ignore[arg-type]
        return answers

    def _opening(self, parts: Sequence[str], folder: str) -> list[Answer]:
        """Return the answers for the parts that name a top-level module, or a package."""
        if self._model.rules.imports == "dotted":
            return [self._model.project_module(folder, parts[0])]
        size = next((at for at, part in enumerate(parts) if part[0].isupper()), 0)
        # Where packages have capitals too, the longest one that exists is meant.
        for length in [size] if size else range(len(parts) - 1, 0, -1):
            if parts[length][0].isupper() and (package := self._package(tuple(parts[:length]))):
                return [package] * length
        return []

    def _member(self, namespace: Namespace, name: str) -> Answer:
        if isinstance(namespace, ModuleNamespace) and is_found(inner := namespace.submodule(name)):
            return inner
        answer = namespace.member(name)
        if isinstance(answer, Absent) and not self._model.lacks_member(namespace, name):
            return UNKNOWN
        return answer

    def _package(self, parts: tuple[str, ...]) -> PackageNamespace | None:
        if parts not in self._packages:
            classes = _classes_in(self._files, parts)
            self._packages[parts] = PackageNamespace(classes, ".".join(parts)) if classes else None
        return self._packages[parts]


def _classes_in(files: Files, package: Sequence[str]) -> dict[str, Definition]:
    """Return the classes of the files that declare a package, and lie in a folder of its name."""
    folders = {f"/{package[-1].lower()}/", f"/{'.'.join(package).lower()}/"}
    paths = [
        path
        for path in files.paths(IndexKey.USES, package[-1])
        if f"/{path.lower()}".rpartition("/")[0].endswith(tuple(f[:-1] for f in folders))
    ]
    if len(paths) > _MOST_IN_PACKAGE:
        return {}
    definitions = (
        Definition(module, rows)
        for module in files.modules(paths)
        if dotted(module.stream.package) == ".".join(package)
        for rows in module.names_in(0).values()
    )
    return {found.name: found for found in definitions if found.role == Role.CLASS}

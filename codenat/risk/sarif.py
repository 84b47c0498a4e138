"""What a SARIF 2.1.0 result leaves to its run: the rule, the level and the message's text.

The numbers in brackets are sections of the standard. A malformed log raises ValueError.
"""

import re
from typing import Any, NamedTuple

Json = dict[str, Any]
LEVELS = ("error", "warning", "note", "none")
_BRACES = re.compile(r"\{\{|\}\}|\{([0-9]{1,9})\}|[{}]")


def get(value: Any, *steps: str | int, kind: type = str) -> Any:
    """Follow keys and indices. Return None where one is absent, and refuse a wrong type."""
    for step in steps:
        if value is None:
            return None
        if isinstance(step, str) and isinstance(value, dict):
            value = value.get(step)
        elif isinstance(step, int) and isinstance(value, list):
            value = value[step] if 0 <= step < len(value) else None
        else:
            raise ValueError(f"what holds `{step}` has the wrong type")
    if value is not None and type(value) is not kind:
        raise ValueError(f"`{steps[-1]}` has the wrong type")
    return value


def _index(value: Any, *steps: str, default: int = -1) -> int:
    """Return the index that the keys lead to. An unknown index is -1 (3.7.4)."""
    index: int | None = get(value, *steps, kind=int)
    return default if index is None else index


def _guid(value: Any) -> str:
    return str(get(value, "guid") or "").lower()


def _with_parents(rule_id: str) -> list[str]:
    """Return a rule's id, and then its parents': `a/b` is a case of the rule `a` (3.27.5)."""
    parts = rule_id.split("/")
    return ["/".join(parts[:count]) for count in range(len(parts), 0, -1)]


def _formatted(text: str, arguments: list[Any]) -> str:
    """Undo the escapes and fill the placeholders (3.11.5, 3.11.6)."""
    if "\\](" in text:
        text = re.sub(r"\\([\\\[\]])", r"\1", text)
    # Many linters write braces as they are. A lone one shows that `}}` is then two of them.
    if not arguments and any(brace[0] not in ("{{", "}}") for brace in _BRACES.finditer(text)):
        return text

    def replaced(match: re.Match[str]) -> str:
        if not match[1]:
            return match[0][0]
        argument: str | None = get(arguments, int(match[1]))
        return match[0] if argument is None else argument

    return _BRACES.sub(replaced, text)


class _Component:
    """A tool's driver, or one of its extensions."""

    def __init__(self, json: Any) -> None:
        self.json, self.rules = json, get(json, "rules", kind=list) or []
        self.by_id = {get(rule, "id"): rule for rule in reversed(self.rules)}
        self.by_guid = {guid: rule for rule in self.rules if (guid := _guid(rule))}


class SarifRule(NamedTuple):
    """A rule's id, with its description and the tool's component that holds it, if known."""

    id: str
    descriptor: Json | None
    component: Json | None


class SarifRules:
    """The rules of one run."""

    def __init__(self, run: Any) -> None:
        extensions = get(run, "tool", "extensions", kind=list) or []
        driver = get(run, "tool", "driver", kind=dict)
        self._components = [_Component(component) for component in (driver, *extensions)]
        self._overrides: list[dict[str, list[tuple[SarifRule, str]]]] = []  # By invocation and id.
        for invocation in get(run, "invocations", kind=list) or []:
            self._overrides.append({})
            for override in get(invocation, "ruleConfigurationOverrides", kind=list) or []:
                if level := get(override, "configuration", "level"):
                    rule = self._resolve(get(override, "descriptor", kind=dict))
                    self._overrides[-1].setdefault(rule.id, []).append((rule, level))

    def of(self, result: Json) -> SarifRule:
        """Return the rule that a result reports."""
        reference = get(result, "rule", kind=dict)
        return self._resolve(reference, get(result, "ruleId"), _index(result, "ruleIndex"))

    def level(self, result: Json, rule: SarifRule) -> str:
        """Return the result's level, or else its invocation's or its rule's (3.27.10)."""
        level: str | None = get(result, "level")
        if not level and get(result, "kind") not in (None, "fail"):
            return "none"
        level = level or self._override(result, rule)
        level = level or get(rule.descriptor, "defaultConfiguration", "level") or "warning"
        if level not in LEVELS:
            raise ValueError(f"the level {level!r} is not one of {', '.join(LEVELS)}")
        return level

    def message(self, result: Json, rule: SarifRule) -> str:
        """Return the result's text, as 3.11.7 finds it. An undefined id stands for itself."""
        text, key = get(result, "message", "text"), get(result, "message", "id")
        if not text and key:
            text = (
                get(rule.descriptor, "messageStrings", key, "text")
                or get(rule.component, "globalMessageStrings", key, "text")
                or get(self._components[0].json, "globalMessageStrings", key, "text")
            )
        return _formatted(text or key or "", get(result, "message", "arguments", kind=list) or [])

    def _resolve(
        self, reference: Json | None, rule_id: str | None = None, index: int = -1
    ) -> SarifRule:
        """Find a rule by its index or guid (3.52.3) or, as many linters give neither, by its id."""
        component = self._component(get(reference, "toolComponent", kind=dict))
        rule_id, index = rule_id or get(reference, "id"), _index(reference, "index", default=index)
        ids = _with_parents(rule_id) if rule_id else []
        descriptor = get(component.rules, index, kind=dict) or component.by_guid.get(
            _guid(reference)
        )
        if not descriptor or (ids and get(descriptor, "id") not in ids):
            for holder in (component, *self._components):
                if named := next((holder.by_id[key] for key in ids if key in holder.by_id), None):
                    component, descriptor = holder, named
                    break
        return SarifRule(rule_id or get(descriptor, "id") or "", descriptor, component.json)

    def _component(self, reference: Json | None) -> _Component:
        """Find an extension by its index or guid. The default is the driver (3.54.2)."""
        driver, *extensions = self._components
        if 0 <= (index := _index(reference, "index")) < len(extensions):
            return extensions[index]
        guid = _guid(reference)
        return next(
            (extension for extension in extensions if guid and _guid(extension.json) == guid),
            driver,
        )

    def _override(self, result: Json, rule: SarifRule) -> str | None:
        """Return the level that the result's invocation sets for its rule, if any."""
        only = 0 if len(self._overrides) == 1 else -1  # A sole invocation is implied (3.48.6).
        index = _index(result, "provenance", "invocationIndex", default=only)
        if 0 <= index < len(self._overrides):
            for key in _with_parents(rule.id):
                for overridden, level in self._overrides[index].get(key, []):
                    if overridden.descriptor is rule.descriptor:
                        return level
        return None

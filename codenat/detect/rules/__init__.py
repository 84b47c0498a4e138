"""The parts of the detectors that look for code which breaks a rule.

In goes a `DetectorContext`. Out come `Violation`s, which `violations.py` turns into `Proposals`.
Take `if ready(a) and b and ready(a):`. `logic.py` takes the condition apart into three operands, of
which the detector `repeat` finds two equal. `variation.py` says whether `ready(a)` may have another
value the second time, which would be a guard against the violation.

The other modules are parts of one or two detectors:

- `deliberate_repeats.py`, of `repeat`, knows why `x != x` and its like may be meant.
- `call_habits.py`, of `convention`, compares a call with the other calls of its function.
- `undefined_names.py`, of `undefined`, finds the name that was meant.
- `missing_imports.py`, of `undefined` and `stale`, finds the import that a name lacks.
"""

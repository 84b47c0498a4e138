"""The detectors: one module for each kind of finding, as `protocol.Detector` describes.

Each takes a `DetectorContext`, and returns `Proposals`. There are three ways to write one:

- `repeat`, like the other rules, yields a `Violation` for each place such as `a.x == a.x`, and
  leaves the rest to `rules.violations.proposals_of`. This is the easiest.
- `operator`, like the others that replace one token, takes its share of what `replacements/` has
  found, such as `<` for `<=`, and adds its own guards.
- `swap` and `negation` fill in the arrays of `Proposals` themselves.

docs/architecture.md shows how to add one.
"""

- id: codenat
  name: codenat
  description: Point at likely slips in the staged lines. Never stops a commit.
  entry: codenat check --advisory
  language: python
  types: [text]
  # A commit that only deletes files may leave a use behind.
  always_run: true
  require_serial: true
  # pre-commit hides the output of a hook that passes.
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: codenat-strict
  name: codenat (strict)
  description: Stop a commit whose staged lines hold a likely slip.
  entry: codenat check
  language: python
  types: [text]
  always_run: true
  require_serial: true
  # Notes do not stop a commit, and would be hidden.
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

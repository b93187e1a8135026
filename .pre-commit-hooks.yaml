- &changed
  id: task-lint
  name: task-lint
  description: Checks the changed coder-eval tasks and experiments, and those that a changed script, fixture or other file bears on.
  entry: task-lint
  language: node
  require_serial: true
  # It has no `files`, since a script or a fixture may have any name.

- &all
  id: task-lint-all
  name: task-lint (whole suite)
  description: Checks every coder-eval task and experiment, and so also sees a script or dataset that was deleted.
  entry: task-lint
  language: node
  pass_filenames: false
  always_run: true

# The same two from the wheel, for a machine with no Node.
- <<: *changed
  id: task-lint-python
  language: python

- <<: *all
  id: task-lint-all-python
  language: python

- &changed
  id: task-lint
  name: task-lint
  description: Checks the changed coder-eval tasks and experiments, and those that a changed file bears on.
  entry: task-lint
  language: node
  require_serial: true
  # YAML, datasets, prompts, the baseline and whatever may hold the pin. Not every file, because pre-commit splits a
  # long list among several processes.
  files: |
    (?xi)
      \.(ya?ml|jsonl)$
      | prompt | instruction
      | baseline[^/]*\.json$
      | (^|/)(\.coder-eval-version|task-lint-release\.json|(uv|poetry|pdm|Pipfile)\.lock|(pylock[^/]*|pyproject)\.toml)$
      | (^|/)(Pipfile|(GNU)?makefile|\.?justfile|package\.json)$
      | (requirements/?|constraints)[^/]*\.(txt|in)$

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

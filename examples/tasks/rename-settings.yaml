task_id: rename-settings
description: Renames one setting in three files, with the editing tools alone.
tags: [smoke, refactor]

agent:
  disallowed_tools: [Bash]

run_limits:
  max_turns: 4

sandbox:
  template_sources:
    - type: starter_files
      files:
        - { path: api.ini, content: "retries = 3" }
        - { path: web.ini, content: "retries = 5" }
        - { path: worker.ini, content: "retries = 8" }

initial_prompt: |
  Rename the setting `retries` to `max_attempts` in every .ini file.
  You may read and edit several files in one reply.

success_criteria:
  - type: file_contains
    description: The worker's setting is renamed and keeps its value.
    path: worker.ini
    includes: ["max_attempts = 8"]
    excludes: [retries]

experiment_id: nightly
description: Runs every task on three harnesses, to compare them.

defaults:
  run_limits:
    task_timeout: 900
    turn_timeout: 600
  agent:
    system_prompt: Work only inside the current folder, and never edit a test.

variants:
  - variant_id: baseline

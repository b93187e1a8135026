task_id: warm-up
description: >
  Uses most kinds of criterion,
  and most of the shell.
tags: [smoke, "mode:build"]
agent: { type: claude-code, allowed_tools: [Bash, Read, Skill, Agent] }
run_limits: { max_turns: 40, expected_turns: 20, turn_timeout: 900 }
sandbox: { template_sources: [{ type: template_dir, path: . }] }
reference: { file: experiment.yaml }
dataset: { rows: [{ id: a, skill: report }] }
simulation: { enabled: true, persona: A clerk., goal: Get a report. }
initial_prompt: Use ${row.skill}.
pre_run: [{ command: python3 $ROOT/seed.py --out "$(pwd)/data" 2>/dev/null || true }]
success_criteria:
  - type: command_executed
    description: d
    tool_name: Bash
    command_pattern: '(?i)(tool|\$TOOL)\s+run\b(?:[^&;\n]|\\\n)*--output[\s=]+"?json(?!l).{0,9}$'
    weight: 1.5
  - type: run_command
    description: d
    command: |
      for f in *.json; do
        if [ -f "$f" ] && ! grep -qE 'a|b' "$f"; then python3 $TASK_DIR/check.py "${f}" | tail -1; fi
      done
      python3 - <<'END'
      print(1)
      END
  - {
      type: json_check,
      description: d,
      path: a.json,
      assertions: [{ expression: "length(a[?b == 'c'].d)", expected: 1 }],
    }
  - { type: file_check, description: d, path: "**/a.txt", includes: [a], patterns: [{ pattern: ^a+ }] }
  - { type: skill_triggered, description: d, skill_name: report, expected_skill: "${row.skill}" }
  - { type: llm_judge, description: d, prompt: p, include_dialog: true }

# How this suite is launched. `task-lint init` reads it, and task-lint never runs it.
HARNESSES = claude-code codex opencode

nightly:
	for harness in $(HARNESSES); do \
	  coder-eval run tasks/*.yaml -e experiments/nightly.yaml --type $$harness --model "$(MODEL)"; \
	done

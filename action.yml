name: task-lint
description: Checks coder-eval tasks and experiments, annotates the pull request and writes a job summary.
branding:
  icon: check-square
  color: green

inputs:
  paths:
    description: Files and folders to check, one on each line. The default is the whole working directory.
    default: ""
  args:
    description: More arguments, one on each line, such as --strict or --type=codex.
    default: ""
  since:
    description: Report only the findings that are new since this branch or commit. The default is to report all.
    default: ""
  working-directory:
    description: Where to run.
    default: .
  sarif-file:
    description: Also write the findings as SARIF to this path, which starts at the working directory.
    default: ""

runs:
  using: composite
  steps:
    - name: Build task-lint
      shell: bash
      run: |
        node "$GITHUB_ACTION_PATH/tools/build-lean.mjs" "$GITHUB_ACTION_PATH/dist"
        # Later steps of the job can call task-lint too.
        if [ -n "${GITHUB_PATH:-}" ] && [ -n "${RUNNER_TEMP:-}" ]; then
          bin=$RUNNER_TEMP/task-lint-bin
          mkdir -p -- "$bin"
          printf '#!/usr/bin/env bash\nexec node %q "$@"\n' "$GITHUB_ACTION_PATH/dist/cli.cjs" > "$bin/task-lint"
          chmod +x "$bin/task-lint"
          echo "$bin" >> "$GITHUB_PATH"
        fi

    - name: Run task-lint
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        TASK_LINT_PATHS: ${{ inputs.paths }}
        TASK_LINT_ARGS: ${{ inputs.args }}
        TASK_LINT_SINCE: ${{ inputs.since }}
        TASK_LINT_SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        # By default the checkout has only GitHub's trial merge. Its first parent is the pull request's base.
        if [ -n "${GITHUB_BASE_REF:-}" ] && [ "$(git rev-parse --is-shallow-repository 2>&1)" = true ] &&
          ! git rev-parse --verify --quiet 'HEAD^1' > /dev/null; then
          # Without the base the lint still runs, and its summary says what is missing.
          GIT_TERMINAL_PROMPT=0 git fetch --quiet --no-tags --no-recurse-submodules --depth=2 origin "$(git rev-parse HEAD)" || true
        fi
        words=()
        if [ -n "$TASK_LINT_SINCE" ]; then words+=("--since=$TASK_LINT_SINCE"); fi
        while read -r word; do
          if [ -n "$word" ]; then words+=("$word"); fi
        done <<< "$TASK_LINT_ARGS"$'\n--\n'"$TASK_LINT_PATHS"
        cli=$GITHUB_ACTION_PATH/dist/cli.cjs
        if [ -n "$TASK_LINT_SARIF_FILE" ]; then
          mkdir -p -- "$(dirname -- "$TASK_LINT_SARIF_FILE")"
          # The run below decides the outcome, and has to annotate whatever this one meets.
          node "$cli" --format sarif "${words[@]}" > "$TASK_LINT_SARIF_FILE" || true
        fi
        node "$cli" --format github "${words[@]}"

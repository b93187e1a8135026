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
      run: node "$GITHUB_ACTION_PATH/tools/build-lean.mjs" "$GITHUB_ACTION_PATH/dist"

    - name: Run task-lint
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        TASK_LINT_PATHS: ${{ inputs.paths }}
        TASK_LINT_ARGS: ${{ inputs.args }}
        TASK_LINT_SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        words=()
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

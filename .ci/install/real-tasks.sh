# The corpus and coder-eval's source package, which hold other people's tasks and so stay outside the project.
corpus_package=${TASK_LINT_CORPUS_PACKAGE:-../shared/corpus}
tar -xzf "$corpus_package/skills.tar.gz" -C "$work/corpus" --strip-components=1
install -m 644 "$corpus_package/task-lint.yaml" "$work/corpus/"
export TASK_LINT_CORPUS=$work/corpus

export TASK_LINT_SOURCE_PACKAGE=$TASK_LINT_TOOLS/coder_eval-0.12.16
if [ ! -d "$TASK_LINT_SOURCE_PACKAGE" ]; then
  tools/oracle/with-release 0.12.16 -m pip download --quiet --no-deps --no-binary coder-eval --dest "$work" coder-eval==0.12.16
  tar -xzf "$work/coder_eval-0.12.16.tar.gz" -C "$TASK_LINT_TOOLS"
fi

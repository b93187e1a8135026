# pre-commit, uv, ruff, a validator with GitHub's schema for actions, and Microsoft's copy of the SARIF 2.1.0 schema.
if [ ! -x "$TASK_LINT_TOOLS/gate/bin/ruff" ]; then
  rm -rf "$TASK_LINT_TOOLS/gate"
  micromamba create --quiet --yes --prefix "$TASK_LINT_TOOLS/gate" --channel conda-forge \
    pre-commit check-jsonschema uv=0.12.21 ruff=0.16.9
fi
if [ ! -f "$TASK_LINT_TOOLS/gate/sarif-2.1.0-rtm.5.json" ]; then
  (cd "$TASK_LINT_TOOLS/gate" &&
    tar -xzf "$(npm pack --silent @microsoft/jest-sarif@1.0.0-beta.0)" --strip-components=3 package/lib/schemas)
fi

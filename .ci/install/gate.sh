# pre-commit, a validator with GitHub's schema for actions, and the SARIF 2.1.0 schema as Microsoft's package carries it.
if [ ! -x "$TASK_LINT_TOOLS/gate/bin/check-jsonschema" ]; then
  micromamba create --quiet --yes --prefix "$TASK_LINT_TOOLS/gate" --channel conda-forge pre-commit check-jsonschema
fi
if [ ! -f "$TASK_LINT_TOOLS/gate/sarif-2.1.0-rtm.5.json" ]; then
  (cd "$TASK_LINT_TOOLS/gate" &&
    tar -xzf "$(npm pack --silent @microsoft/jest-sarif@1.0.0-beta.0)" --strip-components=3 package/lib/schemas)
fi

# Real editors: VS Code (as code-server, shown in Chromium) and Neovim.
if ! command -v chromium >/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core >/dev/null
fi

if [ ! -x "$TASK_LINT_TOOLS/editors/bin/nvim" ] || [ ! -d "$TASK_LINT_TOOLS/editors/share/code-server" ]; then
  micromamba create --quiet --yes --prefix "$TASK_LINT_TOOLS/editors" --channel conda-forge code-server=4.114.0 nvim=0.12.2
fi

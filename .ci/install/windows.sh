# Node for Windows, and Wine to run it as on Windows 10. Node 24 does not start under Wine 8.
if [ ! -x /usr/lib/wine/wine64 ]; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends wine64 >/dev/null
fi

if [ ! -e "$TASK_LINT_TOOLS/windows/ready" ]; then
  rm -rf "$TASK_LINT_TOOLS/windows"
  micromamba create --quiet --yes --prefix "$TASK_LINT_TOOLS/windows/node" --channel conda-forge --platform win-64 nodejs=22
  # The overrides keep Wine from offering to download .NET and a browser.
  WINEPREFIX=$TASK_LINT_TOOLS/windows/wine WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml= /usr/lib/wine/wine64 winecfg -v win10
  touch "$TASK_LINT_TOOLS/windows/ready"
fi

# Official builds of Node: the oldest that package.json promises, 22 with npm 11, and 24 with npm 12.
unpack_from_npm() {
  local package=$1 folder=$2
  shift 2
  mkdir -p "$folder"
  (cd "$folder" && tarball=$(npm pack --silent "$package") && tar -xzf "$tarball" --strip-components=1 "$@" && rm "$tarball")
}

install_node() {
  local version=$1 npm=${2:-} folder=$TASK_LINT_TOOLS/nodes/${1%%.*}
  if [ -e "$folder/ready-$version-$npm" ]; then return; fi
  rm -rf "$folder"
  unpack_from_npm "node-linux-$(node -p process.arch)@$version" "$folder" package/bin/node
  if [ -n "$npm" ]; then
    unpack_from_npm "npm@$npm" "$folder/lib/node_modules/npm"
    for name in npm npx; do ln -s "../lib/node_modules/npm/bin/$name-cli.js" "$folder/bin/$name"; done
  fi
  touch "$folder/ready-$version-$npm"
}

install_node 20.0.0
install_node 22.24.0 11.21.3
install_node 24.24.0 12.2.3

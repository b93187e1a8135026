// V8 compiles a function when it is first called, so a lint that calls most of them runs before the bytecode is taken.
const { writeFileSync } = require("node:fs");
const { BYTECODE, load } = require("../dist/cli.cjs");

const { script, program } = load();
program.start(["examples", "tools/warm-up", "--exit-zero", "--no-cache"]).then(() => {
  if (process.exitCode !== 0) return;
  program.tuneEngine("untouched");
  writeFileSync(BYTECODE, script.createCachedData());
});

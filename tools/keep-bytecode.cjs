// V8 compiles a function when it is first called, so a lint runs before the bytecode is taken.
const { writeFileSync } = require("node:fs");
const { setFlagsFromString } = require("node:v8");
const { BYTECODE, load } = require("../dist/cli.cjs");

const { script, program } = load();
program.start(["examples", "--exit-zero", "--no-cache"]).then(() => {
  // Bytecode is valid only under the flags that it was taken with, and it is loaded before the program sets any.
  setFlagsFromString("--turbo-inlining");
  writeFileSync(BYTECODE, script.createCachedData());
});

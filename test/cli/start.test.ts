import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { CLI } from "../support/command.ts";

/** V8 refuses bytecode in silence, and the only sign is a slower start. */
function takesBytecodeAfter(...modes) {
  const script = `
    const { BYTECODE, load } = require(${JSON.stringify(CLI)});
    const bytecode = require("node:fs").readFileSync(BYTECODE);
    const { program } = load(bytecode);
    for (const mode of ${JSON.stringify(modes)}) program.tuneEngine(mode);
    const source = require("node:fs").readFileSync(BYTECODE.replace("bytecode", "cjs"), "latin1");
    console.log(!new (require("node:vm").Script)(source, { cachedData: bytecode }).cachedDataRejected);`;
  return JSON.parse(execFileSync(process.execPath, ["--eval", script], { encoding: "utf8" }));
}

test("the kept bytecode is taken at the start, and by a second thread after the first was tuned", () => {
  expect(takesBytecodeAfter()).toBe(true);
  expect(takesBytecodeAfter("few files", "from the cache", "not brief after all", "alone", "untouched")).toBe(true);
  expect(takesBytecodeAfter("few files")).toBe(false);
});

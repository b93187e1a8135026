#!/usr/bin/env node
// Loads the program with the bytecode that the build kept for it, which spares compiling it at every start.
// Under another version of Node, V8 refuses the bytecode and compiles as usual.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";

export const BYTECODE = join(__dirname, "program.bytecode");

export function load(cachedData?: Buffer): { script: Script; program: typeof import("./start.ts") } {
  const filename = join(__dirname, "program.cjs");
  // The bundle is ASCII, and read as Latin-1 it needs no decoding.
  const script = new Script(readFileSync(filename, "latin1"), { filename, cachedData });
  const loaded = { exports: {} as typeof import("./start.ts") };
  script.runInThisContext()(loaded, require, filename);
  return { script, program: loaded.exports };
}

if (require.main === module) {
  const { program } = load(readFileSync(BYTECODE));
  // Left to end by itself, the process would first wait for V8's background work.
  program.start(process.argv.slice(2)).then((isDone) => isDone && process.exit());
}

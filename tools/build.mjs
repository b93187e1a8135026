import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { build } from "esbuild";
import { bundle } from "./bundle.mjs";

await bundle("program", "server/src/cli/start.ts", {
  minify: true,
  legalComments: "none",
  // cli/bin.ts runs it as a script, which gives this function.
  banner: { js: "(function (module, require, __filename) {" },
  footer: { js: "})" },
});
if (/[^\0-\x7f]/.test(readFileSync("dist/program.cjs", "latin1"))) throw new Error("The bundle has to be ASCII.");
await build({
  entryPoints: ["server/src/cli/bin.ts"],
  outfile: "dist/cli.cjs",
  format: "cjs",
  platform: "node",
  logLevel: "error",
});
execFileSync(process.execPath, ["tools/keep-bytecode.cjs"], { stdio: ["ignore", "ignore", "inherit"] });

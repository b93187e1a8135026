import { build } from "esbuild";
import { bundle } from "./bundle.mjs";

await bundle("program", "server/src/cli/start.ts", { minify: true, legalComments: "none" });
await build({
  entryPoints: ["server/src/cli/bin.ts"],
  outfile: "dist/cli.cjs",
  format: "cjs",
  platform: "node",
  logLevel: "error",
});

import { build } from "esbuild";

await build({
  entryPoints: { cli: "server/src/cli/bin.ts" },
  outdir: "dist",
  outExtension: { ".js": ".cjs" },
  bundle: true,
  platform: "node",
  target: "node20",
  // The Node build of `yaml` reads process.env for every token; the browser build is the same code without that.
  alias: { yaml: "./node_modules/yaml/browser/index.js" },
  logLevel: "warning",
});

import { existsSync, readdirSync, rmSync } from "node:fs";
import { build } from "esbuild";
import { bundle } from "./bundle.mjs";

// The names of the parts change with their content, so those of an earlier build would pile up.
for (const name of existsSync("dist") ? readdirSync("dist") : []) if (name.endsWith(".mjs")) rmSync(`dist/${name}`);

// A lint cannot wait for an import, so the Python parser is a part that is required when a file first needs it.
await bundle("python-parser", "@lezer/python", { minify: true, legalComments: "none" });
const pythonParser = {
  name: "python-parser",
  setup: ({ onResolve }) =>
    onResolve({ filter: /^@lezer\/python$/ }, () => ({ path: "./python-parser.cjs", external: true })),
};

// In parts, so that what is imported on demand, such as the language server, is not even read by a lint.
await bundle("program", "server/src/cli/start.ts", {
  format: "esm",
  splitting: true,
  plugins: [pythonParser],
  outExtension: { ".js": ".mjs" },
  minify: true,
  legalComments: "none",
  // Some of the bundled libraries are CommonJS, and require Node's own modules.
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
});
await build({
  entryPoints: ["server/src/cli/bin.ts"],
  outfile: "dist/cli.cjs",
  format: "cjs",
  platform: "node",
  logLevel: "error",
});

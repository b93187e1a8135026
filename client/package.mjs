// Makes the VS Code extension, with the server inside: node client/package.mjs [OUTPUT.vsix]
import { execSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const client = fileURLToPath(new URL(".", import.meta.url));
const root = join(client, "..");
const stage = join(client, "dist");
const run = (command, cwd) => execSync(command, { cwd, stdio: "inherit" });
const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));

for (const folder of [root, client]) {
  if (!existsSync(join(folder, "node_modules")))
    run("npm ci --include=dev --ignore-scripts --no-audit --no-fund", folder);
}
// Imported only now, because a fresh clone has just installed them.
const { build } = await import("esbuild");
const { licenseNotices } = await import("../tools/bundle.mjs");
const { createVSIX } = await import("@vscode/vsce");

run("npm run --silent prepare", root);
run("npx tsc --project client", root);

rmSync(stage, { recursive: true, force: true });
const isLibrary = (path) => basename(path).startsWith("index.");
cpSync(join(root, "dist"), join(stage, "server"), { recursive: true, filter: (path) => !isLibrary(path) });
cpSync(join(root, "grammars"), join(stage, "grammars"), { recursive: true });
for (const name of ["LICENSE", "CHANGELOG.md"]) cpSync(join(root, name), join(stage, name));
for (const name of ["README.md", "icon.png"]) cpSync(join(client, name), join(stage, name));
const { metafile } = await build({
  entryPoints: [join(client, "src/extension.ts")],
  outfile: join(stage, "extension.cjs"),
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
  logLevel: "warning",
  metafile: true,
});
writeFileSync(join(stage, "extension.licenses.txt"), licenseNotices(metafile));

const { version } = readJson(root, "package.json");
const { devDependencies: _, private: __, ...manifest } = readJson(client, "package.json");
manifest.contributes.grammars = readdirSync(join(stage, "grammars"))
  .filter((name) => name.endsWith(".tmLanguage.json"))
  .map((name) => ({
    path: `./grammars/${name}`,
    scopeName: readJson(stage, "grammars", name).scopeName,
    injectTo: ["source.yaml"],
  }));
writeFileSync(
  join(stage, "package.json"),
  JSON.stringify({ ...manifest, version, files: readdirSync(stage) }, undefined, 2),
);

await createVSIX({
  cwd: stage,
  packagePath: resolve(process.argv[2] ?? join(root, `task-lint-${version}.vsix`)),
  dependencies: false,
  allowMissingRepository: true,
  // That needs the repository's address, and fails on any relative link without one.
  rewriteRelativeLinks: false,
});

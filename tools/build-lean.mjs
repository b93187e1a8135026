// Builds the command into a folder, for the Action and the wheel: node tools/build-lean.mjs FOLDER
// It installs only the packages that the build imports, an eighth of what `npm ci` does, and leaves none behind.
import { execFileSync, execSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const CODE = ["server/src", "tools/build.mjs", "tools/bundle.mjs"];
const IMPORTED_PACKAGE = /\b(?:from|import|require)\s*\(?"((?:@[\w.-]+\/)?[\w.-]+)/g;

const stage = mkdtempSync(join(tmpdir(), "task-lint-build-"));
try {
  for (const path of [...CODE, "package-lock.json", "tsconfig.json"])
    cpSync(join(ROOT, path), join(stage, path), { recursive: true });
  writeFileSync(join(stage, "package.json"), JSON.stringify(leanManifest()));
  // The lock file still gives each version and checksum. The includes overrule a user's `omit` and NODE_ENV.
  const inStage = { cwd: stage, stdio: "inherit" };
  execSync("npm ci --include=dev --include=optional --ignore-scripts --no-audit --no-fund", inStage);
  // The code imports the manifest, so with the lean one the minifier could pick other names than in a full build.
  cpSync(join(ROOT, "package.json"), join(stage, "package.json"));
  execFileSync(process.execPath, ["tools/build.mjs"], inStage);
  cpSync(join(stage, "dist"), process.argv[2], { recursive: true });
} finally {
  rmSync(stage, { recursive: true, force: true });
}

function leanManifest() {
  const manifest = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  const code = CODE.map((path) => textUnder(join(ROOT, path))).join("\n");
  const imported = new Set(Array.from(code.matchAll(IMPORTED_PACKAGE), ([, name]) => name));
  const needed = Object.entries(manifest.devDependencies).filter(([name]) => imported.has(name));
  return { ...manifest, devDependencies: Object.fromEntries(needed) };
}

function textUnder(path) {
  if (statSync(path).isFile()) return readFileSync(path, "utf8");
  return readdirSync(path)
    .map((name) => textUnder(join(path, name)))
    .join("\n");
}

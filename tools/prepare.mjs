// Makes dist/ anew, with the command and the library, for `npm ci`, `npm pack` and an install from git.
import { execSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";

// In a global install, npm runs this before the clone has its dependencies, and passes its own flags on.
if (!existsSync("node_modules/esbuild"))
  execSync("npm ci --global=false --prefix . --include=dev --ignore-scripts --no-audit --dry-run=false", {
    stdio: ["ignore", 2, 2],
  });

// All of dist/ is shipped, so nothing of an earlier build may stay.
rmSync("dist", { recursive: true, force: true });
await import("./build.mjs");
await import("./build-library.mjs");

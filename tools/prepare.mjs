// Makes dist/ for an install from git, for `npm pack` and for the Action.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

// In a global install, npm runs this before the clone has its dependencies, and passes its own flags on.
if (!existsSync("node_modules/esbuild"))
  execSync("npm ci --global=false --prefix . --include=dev --ignore-scripts --no-audit --dry-run=false", {
    stdio: ["ignore", 2, 2],
  });

await import("./build.mjs");
await import("./build-library.mjs");

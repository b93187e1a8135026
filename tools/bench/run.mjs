import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { benchFeatures } from "./features.mjs";
import { benchAgainstColdLint, benchLint } from "./lint.mjs";
import { rivals } from "./rivals.mjs";
import { benchScaling } from "./scaling.mjs";
import { benchServer } from "./server.mjs";
import { copySuite } from "./suite.mjs";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: "string", default: "5" },
    only: { type: "string", default: "lint,edits,server,features,scaling" },
  },
});
const folder = positionals[0] ?? process.env.TASK_LINT_CORPUS;
if (!folder) {
  console.error("Usage: npm run bench -- SUITE_FOLDER [--rounds N] [--only lint,edits,server,features,scaling]");
  process.exit(2);
}

await import("../build.mjs");
const scratch = realpathSync(mkdtempSync(join(tmpdir(), "task-lint-bench-")));
try {
  const rounds = Number(values.rounds);
  const suite = copySuite(folder, join(scratch, "suite"));
  const parts = {
    lint: () => benchLint(suite, rivals(suite.release, scratch), rounds),
    edits: () => benchAgainstColdLint(suite, rounds),
    server: () => benchServer(suite, rivals(suite.release, scratch), scratch, rounds),
    features: () => benchFeatures(suite, scratch, rounds),
    scaling: () => benchScaling(suite, scratch),
  };
  console.log(
    `Node ${process.versions.node}, ${cpus().length} cores of ${cpus()[0].model}, coder-eval ${suite.release}, median of ${rounds}\n`,
  );
  for (const name of values.only.split(",")) await parts[name]();
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

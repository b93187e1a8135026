// Usage: npm run new-release -- VERSION
// Runs the agreement suite, the probes and the real programs against one release of coder-eval, and lists where task-lint differs from it.
import { spawnSync } from "node:child_process";
import { stripVTControlCharacters } from "node:util";
import { startVitest } from "vitest/node";

const SHOWN_LINES = 60;

const [version = ""] = process.argv.slice(2);
if (!/^\d+\.\d+\.\d+[\w.]*$/.test(version)) stop("Name a version of coder-eval: npm run new-release -- 0.13.0");
for (const variable of ["TASK_LINT_CORPUS", "TASK_LINT_SOURCE_PACKAGE"])
  if (!process.env[variable]) stop(`Set ${variable} first. See docs/development.md.`);

const imported = spawnSync("tools/oracle/with-release", [version, "-c", "import coder_eval.cli"], { stdio: "inherit" });
if (imported.status !== 0) stop(`coder-eval ${version} cannot be installed or imported.`);

process.env.TASK_LINT_RELEASES = version;
const vitest = await startVitest("test", [], {
  project: ["oracle", "probes", "programs"],
  // Other tests in these suites have a release of their own.
  testNamePattern: `coder-eval ${version.replaceAll(".", "\\.")}(?: |$)`,
  watch: false,
  reporters: [{ onTestCaseResult: report }],
});
const modules = vitest.state.getTestModules();
const crashes = [...vitest.state.getUnhandledErrors(), ...modules.flatMap((module) => module.errors())];
await vitest.close();

if (crashes.length > 0 || modules.length === 0) stop(crashes[0]?.message ?? "No suite ran.");
const agrees = modules.every((module) => module.ok());
console.log(`\ntask-lint ${agrees ? "agrees with" : "differs from"} coder-eval ${version}. Next: docs/extending.md.`);
process.exitCode = agrees ? 0 : 1;

function report(test) {
  const { state, errors = [] } = test.result();
  if (state === "skipped") return;
  console.log(`${state === "passed" ? "holds  " : "DIFFERS"} ${test.name}`);
  for (const { diff, message } of errors) {
    const lines = linesOf(stripVTControlCharacters(diff ?? message));
    const rest = lines.length > SHOWN_LINES ? [`... and ${lines.length - SHOWN_LINES} more lines`] : [];
    for (const line of [...lines.slice(0, SHOWN_LINES), ...rest]) console.log(`    ${line.slice(0, 300)}`);
  }
}

/** The agreement suite expects an empty list, so its diff holds nothing but its sentences. */
function linesOf(diff) {
  if (!diff.includes("\n- []\n+ [\n")) return diff.split("\n");
  return [...diff.matchAll(/^\+ {3}"(.*)",$/gm)].map(([, sentence]) => sentence.replaceAll('\\"', '"'));
}

function stop(message) {
  console.error(`error: ${message}`);
  process.exit(2);
}

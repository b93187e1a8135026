import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { GITIGNORE } from "./generated.mjs";
import { mib, printTable, race, taskLint, VERSUS_HEADER, versus, weigh } from "./measure.mjs";

export function benchLint(suite, { plan, checkJsonSchema }, rounds) {
  const { root, tasks, task } = suite;
  const cold = taskLint(root, "--no-cache");
  const again = { ...taskLint(root), before: () => appendFileSync(task, "\n# edited\n") };
  const [planAll, coldAll, againAll] = race(rounds, plan(suite, tasks), cold, again);
  const ignoreFile = join(root, ".gitignore");
  mkdirSync(join(root, ".git"), { recursive: true });
  const own = existsSync(ignoreFile) ? readFileSync(ignoreFile, "utf8") : "";
  const under = (text) => ({ ...taskLint(root, task), before: () => writeFileSync(ignoreFile, text) });
  // These are short, so they get more rounds.
  const [planOne, schemaOne, ignoring, one] = race(
    3 * rounds,
    plan(suite, [task]),
    checkJsonSchema(suite, [task]),
    under(`${own}\n${GITIGNORE}`),
    under(own),
  );
  printTable(VERSUS_HEADER, [
    versus(`${tasks.length} tasks, all runs, \`--no-cache\``, coldAll, "`plan`", planAll, 5),
    versus("The same: peak memory", weigh(cold).mebibytes, "limit", 200, 1, mib),
    versus("Again, after one file changed", againAll, "`plan`", planAll, 20),
    versus("One file of the suite", one, "`plan`", planOne, 8),
    versus("One file of the suite", one, "check-jsonschema", schemaOne, 2),
    versus("The same under a usual `.gitignore`", ignoring, "`plan`", planOne, 8),
  ]);
}

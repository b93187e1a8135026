import { appendFileSync } from "node:fs";
import { mib, printTable, race, taskLint, VERSUS_HEADER, versus, weigh } from "./measure.mjs";

export function benchLint(suite, { plan, checkJsonSchema }, rounds) {
  const { root, tasks, task } = suite;
  const cold = taskLint(root, "--no-cache");
  const again = { ...taskLint(root), before: () => appendFileSync(task, "\n# edited\n") };
  const [planAll, coldAll, againAll] = race(rounds, plan(suite, tasks), cold, again);
  const [planOne, schemaOne, one] = race(
    rounds,
    plan(suite, [task]),
    checkJsonSchema(suite, [task]),
    taskLint(root, "--no-cache", task),
  );
  printTable(VERSUS_HEADER, [
    versus(`${tasks.length} tasks, all runs, \`--no-cache\``, coldAll, "`plan`", planAll, 5),
    versus("The same: peak memory", weigh(cold).mebibytes, "limit", 200, 1, mib),
    versus("Again, after one file changed", againAll, "`plan`", planAll, 20),
    versus("One file of the suite", one, "`plan`", planOne, 8),
    versus("One file of the suite", one, "check-jsonschema", schemaOne, 2),
  ]);
}

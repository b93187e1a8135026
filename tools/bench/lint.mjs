import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { GITIGNORE } from "./generated.mjs";
import { mib, ms, printTable, race, taskLint, VERSUS_HEADER, versus, weigh } from "./measure.mjs";
import { NEWEST, restore } from "./suite.mjs";

export function benchLint(suite, { plan, checkJsonSchema }, rounds) {
  const { root, tasks, task } = suite;
  const cold = taskLint(root, "--no-cache");
  const again = { ...taskLint(root), before: () => appendFileSync(task, "\n# edited\n") };
  const [planAll, coldAll, againAll] = race(rounds, plan(suite, tasks), cold, again);
  const ignoreFile = join(root, ".gitignore");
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
  restore(root);
  printTable(VERSUS_HEADER, [
    versus(`${tasks.length} tasks, all runs, \`--no-cache\``, coldAll, "`plan`", planAll, 5),
    versus("The same: peak memory", weigh(cold).mebibytes, "limit", 200, 1, mib),
    versus("Again, after one file changed", againAll, "`plan`", planAll, 30),
    versus("One file of the suite", one, "`plan`", planOne, 8),
    versus("One file of the suite", one, "check-jsonschema", schemaOne, 2),
    versus("The same under a usual `.gitignore`", ignoring, "`plan`", planOne, 8),
  ]);
}

/** The commands that should cost about as much as a cold lint, each on the suite as it was committed. */
export function benchAgainstColdLint({ root, task, experiment }, rounds) {
  const editing = (file, pattern, replacement) => () =>
    writeFileSync(file, readFileSync(file, "utf8").replace(pattern, replacement));
  const edits = [
    ["one task", editing(task, /^task_id: (["']?)/m, "$&edited-"), 1],
    ...(experiment ? [["the experiment", editing(experiment, /(?<=^ +\w+_timeout: )\d+/m, "$&1"), 2]] : []),
  ];
  const works = [
    ["`--fix --unsafe-fixes`", ["--fix", "--unsafe-fixes"], 2],
    ["`upgrade --fix`", ["upgrade", NEWEST, "--fix"], 3],
    ["`upgrade --fix --unsafe-fixes`", ["upgrade", NEWEST, "--fix", "--unsafe-fixes"], 3],
    ...edits.flatMap(([what, edit, most]) => [
      [`\`--since\`, ${what} edited`, ["--no-cache", "--since", "HEAD"], most, edit],
      [`\`changes\`, ${what} edited`, ["changes", "HEAD"], most, edit],
    ]),
  ];
  const job = (args, edit) => ({
    ...taskLint(root, ...args),
    before() {
      restore(root);
      edit?.();
    },
  });
  const [cold, ...times] = race(rounds, job(["--no-cache"]), ...works.map(([, args, , edit]) => job(args, edit)));
  restore(root);
  printTable(
    ["Work", "Time", `In cold lints of ${ms(cold)}`, "At most"],
    works.map(([name, , most], index) => {
      const lints = times[index] / cold;
      return [name, ms(times[index]), lints.toFixed(1), `${most}${lints > most ? " (missed)" : ""}`];
    }),
  );
}

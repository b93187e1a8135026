import { cpSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { parse } from "yaml";
import { run, taskLint } from "./measure.mjs";

/** A copy of a suite to edit freely, with the experiment of its first run and its task of median size. */
export function copySuite(folder, root) {
  cpSync(folder, root, { recursive: true });
  const configFile = join(root, "task-lint.yaml");
  const config = existsSync(configFile) ? parse(readFileSync(configFile, "utf8")) : {};
  const tasks = readdirSync(root, { recursive: true })
    .filter((path) => /\.ya?ml$/.test(path))
    .map((path) => join(root, path))
    .filter((path) => /^task_id: [^<\n]*$/m.test(readFileSync(path, "utf8")))
    .sort();
  const experiment = config.runs?.find((each) => each.experiment)?.experiment;
  return {
    root,
    tasks,
    task: tasks.toSorted((left, right) => statSync(left).size - statSync(right).size)[tasks.length >> 1],
    experiment: experiment && resolve(root, experiment),
    variables: Object.fromEntries(
      Object.entries(config.variables ?? {}).map(([name, path]) => [name, resolve(root, path)]),
    ),
    release: JSON.parse(run(taskLint(root, "--no-cache", "--format", "json")).stdout).release,
  };
}

import { dedent } from "../../server/src/base/text.ts";

/** Added to a task that lacks them, so that an example shows only what matters. */
const REQUIRED_KEYS: readonly [RegExp, string][] = [
  [/^task_id:/m, "task_id: example"],
  [/^description:/m, "description: An example."],
  [/^(?:initial_prompt\w*|simulation):/m, "initial_prompt: Write out.txt."],
  [/^success_criteria:/m, "success_criteria: [{ type: file_exists, description: It is there., path: out.txt }]"],
];

const EXAMPLE_TASK = "task.yaml";
export const EXAMPLE_EXPERIMENT = "experiment.yaml";

/**
 * Splits a fixture at its `# file: <path>` lines. Text before the first is task.yaml, which is always there and gets
 * the required keys that it lacks appended, unless it is named outright. experiment.yaml is meant for `-e`.
 */
export function exampleFiles(fixture: string): Record<string, string> {
  const [task = "", ...named] = dedent(fixture).split(/^# file: (.+)\n?/m);
  const additions = REQUIRED_KEYS.filter(([present]) => !present.test(task)).map(([, line]) => `${line}\n`);
  const files: Record<string, string> = { [EXAMPLE_TASK]: task + additions.join("") };
  for (let index = 0; index < named.length; index += 2) files[named[index] as string] = named[index + 1] ?? "";
  return files;
}

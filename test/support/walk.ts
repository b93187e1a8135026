// The walk in docs/comparing-harnesses.md, as data.
import { readFileSync } from "node:fs";
import { REPOSITORY } from "./command.ts";

export const guide = readFileSync(`${REPOSITORY}/docs/comparing-harnesses.md`, "utf8");

export const walkFiles = Object.fromEntries(
  [...guide.matchAll(/```yaml\n# (.*)\n([^`]*)```/g)].map(([, path, text]) => [path, text]),
);

export const walkCommands = [...guide.matchAll(/```console\n\$ task-lint (.*)\n([^`]*)```/g)].map(
  ([, args, output]) => ({ args: args.split(" "), output }),
);

/** The statuses that the guide gives under an experiment, in the order of its harnesses. */
export function statusesUnder(experiment) {
  const row = guide.split("\n").find((line) => line.startsWith(`| \`${experiment}\``));
  return row.match(/[A-Z_]{4,}/g);
}

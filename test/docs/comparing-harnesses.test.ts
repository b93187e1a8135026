import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { unique } from "../../server/src/base/collections.ts";
import { PARITY_RULES } from "../../server/src/rules/parity/index.ts";
import { REPOSITORY, taskLint } from "../support/command.ts";

const guide = () => readFileSync(`${REPOSITORY}/docs/comparing-harnesses.md`, "utf8");

test("the guide's example is what the command prints", () => {
  const [, args, output] = /```console\n\$ task-lint (.*)\n([^`]*)```/.exec(guide());
  expect(taskLint(args.split(" "), { cwd: `${REPOSITORY}/examples` }).stdout).toBe(output);
});

test("the guide covers each Parity rule", () => {
  const differences = guide().split("## The differences")[1];
  const named = [...differences.matchAll(/^\|[^|]+\| `([\w-]+)` +\|/gm)].map(([, id]) => id);
  expect(unique(named).sort()).toEqual(PARITY_RULES.map(({ id }) => id).sort());
});

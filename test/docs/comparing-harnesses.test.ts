import { expect, test } from "vitest";
import { unique } from "../../server/src/base/collections.ts";
import { PARITY_RULES } from "../../server/src/rules/parity/index.ts";
import { taskLint, temporaryFolder } from "../support/command.ts";
import { guide, walkCommands, walkFiles } from "../support/walk.ts";

test("each command of the walk prints what the guide shows", () => {
  const cwd = temporaryFolder(walkFiles);
  expect(walkCommands).toHaveLength(3);
  for (const { args, output } of walkCommands) expect(taskLint(args, { cwd }).stdout).toBe(output);
});

test("the guide covers each Parity rule", () => {
  const differences = guide.split("## The differences")[1];
  const named = [...differences.matchAll(/^\|[^|]+\| `([\w-]+)` +\|/gm)].map(([, id]) => id);
  expect(unique(named).sort()).toEqual(PARITY_RULES.map(({ id }) => id).sort());
});

import { expect, test } from "vitest";
import { closest } from "../../server/src/base/words.ts";

const KEYS = ["skip", "tags", "agent", "sandbox"];

test.each([
  ["tag", "tags"],
  ["tgas", "tags"],
  ["agnet", "agent"],
  ["sandbx", "sandbox"],
  ["skill", undefined],
  ["flags", undefined],
  ["stage", undefined],
])("%s is a slip for %s", (word, meant) => {
  expect(closest(word, KEYS)).toBe(meant);
});

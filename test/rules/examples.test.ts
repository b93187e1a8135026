import { describe, expect, test } from "vitest";
import { RULES } from "../../server/src/rules/registry.ts";
import { lintFixture } from "../support/fixture.ts";

describe.each(RULES)("the examples of $id", ({ id, docs }) => {
  const lintExample = (fixture) => lintFixture(fixture, { release: "0.12.16", ...docs.flags });

  test("the bad one is reported", () => {
    expect(lintExample(docs.bad).map(({ rule }) => rule)).toContain(id);
  });

  test("the good one is not, and has no error", () => {
    expect(lintExample(docs.good).filter(({ rule, severity }) => rule === id || severity === "error")).toEqual([]);
  });
});

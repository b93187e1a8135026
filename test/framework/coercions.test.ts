import { expect, test } from "vitest";
import { task } from "../../server/src/framework/fields/task.ts";
import { Source } from "../../server/src/framework/origin.ts";
import { validate } from "../../server/src/framework/schema/validate.ts";
import { Setting } from "../../server/src/framework/setting.ts";
import { resolved } from "./resolved.ts";

const PLACES = {
  integer: ["run_limits", "max_turns"],
  number: ["run_limits", "max_usd"],
  boolean: ["run_limits", "count_cached_input"],
  text: ["agent", "model"],
};

// biome-ignore format: a table
test.each([
  ["integer", "5.0", 5], ["integer", "true", 1], ["integer", "' +05 '", 5], ["integer", "'1_000'", 1000],
  ["integer", "'5.00'", 5], ["integer", "'9007199254740993'", 9007199254740993n],
  ["number", "1e3", 1000], ["number", "'.5'", 0.5], ["number", "'inf'", Infinity], ["number", "true", 1],
  ["boolean", "1.0", true], ["boolean", "'tRUE'", true], ["boolean", "n", false], ["boolean", "'0'", false],
  ["text", "''", ""], ["text", "!!binary aGk=", "hi"],
])("as %s, %s is %s", (kind, yaml, value) => {
  const [block, key] = PLACES[kind];
  expect(resolved({ [block]: `{${key}: ${yaml}}` }).config[block][key]).toBe(value);
});

// biome-ignore format: a table
test.each([
  ["integer", "5.5"], ["integer", "'5.'"], ["integer", "1e3"], ["integer", "'0x10'"], ["integer", "1.0e+20"],
  ["integer", "false"], ["number", "90%"], ["number", ".nan"], ["boolean", "2"], ["boolean", "' true'"],
  ["boolean", "null"], ["text", "3.13"], ["text", "off"], ["text", "2024-01-02"], ["text", "[a]"],
])("as %s, %s is refused", (kind, yaml) => {
  const [block, key] = PLACES[kind];
  expect(resolved({ [block]: `{${key}: ${yaml}}` }).refusals).toMatchObject([
    { rule: "invalid-value", key: `${block}.${key}`, effect: "skipped" },
  ]);
});

test("a bad value hides only itself and what holds it", () => {
  const { root } = new Source("/a.yaml", "task", "run_limits: {max_turns: none, task_timeout: 60}");
  const limits = validate(Setting.raw(root), task, { release: "0.12.16" }).get("run_limits");
  expect(limits.value).toBeUndefined();
  expect(["max_turns", "task_timeout", "max_usd"].map((key) => limits.get(key).value)).toEqual([undefined, 60, null]);
});

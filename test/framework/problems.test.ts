import { expect, test } from "vitest";
import { Source } from "../../server/src/framework/origin.ts";
import { resolved } from "./resolved.ts";

test("an offset leads to the item of a list that holds it", () => {
  const text = "l: [&x a, bb, *x, {k: v}, []] # end";
  const source = new Source("/a.yaml", "task", text);
  const paths = ["[", "a", "bb", "*x", "v", "[]", "end"].map((part) => source.originAt(text.indexOf(part)).path);
  expect(paths).toEqual([["l"], ["l", 0], ["l", 1], ["l", 2], ["l", 3, "k"], ["l", 4], []]);
});

test("a block may have more problems than a call takes arguments", () => {
  const { refusals } = resolved({ sandbox: `{mock_path_dirs: [${"[],".repeat(140_000)}]}` });
  expect(refusals).toHaveLength(140_000);
}, 120_000);

test.each([
  [{ agent: "{type: opencode, zzz: 1}" }, "of an opencode agent"],
  [{ success_criteria: "[{type: uipath_eval, description: d, agent_name: a, eval_set: e}]" }, "in a uipath_eval"],
])("the article fits the name in %j", (changes, words) => {
  expect(resolved(changes).refusals).toMatchObject([{ message: expect.stringContaining(words) }]);
});

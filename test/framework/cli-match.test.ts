import { expect, test } from "vitest";
import { resolved } from "./resolved.ts";

const messagesOf = (changes) => resolved(changes).refusals.map(({ message }) => message);

test.each([
  ["[get, getall, get-all]", []],
  ["[get a, get b]", []],
  ["[get  a, put, get-all, get]", [/starts with another/]],
  ["[get, put, ' get']", [/starts with another/]],
  ["[get, ' ']", [/blank/]],
])("verb_any_of: %s", (verbs, expected) => {
  const success_criteria = `[{type: cli_called, description: d, verb_any_of: ${verbs}}]`;
  expect(messagesOf({ success_criteria })).toEqual(expected.map((cause) => expect.stringMatching(cause)));
});

test.each([
  ["{verb: get}", "{verb: get a}", true],
  ["{verb: get, flags: {a: x, b: y}}", "{verb: get, flags: {b: y, a: x}}", true],
  ["{verb: get a}", "{verb: get}", false],
  ["{verb: get}", "{verb: getall}", false],
  ["{verb: get, positional: [x]}", "{verb: get a}", false],
  ["{verb: get}", "{verb_any_of: [get a, put]}", false],
])("a response for %s takes the calls of a later one for %s: %s", (earlier, later, isShadowed) => {
  const sandbox = `{record_cli: [{tool: t, responses: [{when: ${earlier}}, {when: ${later}}]}]}`;
  expect(messagesOf({ sandbox })).toEqual(isShadowed ? [expect.stringMatching(/^An earlier response/)] : []);
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { NEWEST_RELEASE } from "../../server/src/base/release.ts";
import { parseYaml } from "../../server/src/yaml/parse.ts";
import { pythonText } from "../../server/src/yaml/scalars.ts";
import { ask, firstDifference, SAMPLES } from "./oracle.ts";
import { mutatedYaml, SAMPLES_OF_YAML } from "./yaml-texts.ts";

/** What PyYAML reads and we refuse, as docs/agreement.md lists it: our message, and what the text holds. */
const KNOWN_GAPS = [
  [/alias inside/, /&(\w+).*\*\1/s],
  [/needs quotes/, /[[{,]\s*(?:\?|[&*]\w+:)/],
  [/^"!!(?:binary|int)" is read as a YAML tag/, /!!binary|!!int\s+'/],
  [/starts an anchor/, /&\w+[?%@`]/],
  [/cannot be a key/, /!!omap/],
  [/U\+FEFF/, /.\ufeff/s],
];

test("mutated YAML reads as in PyYAML", async () => {
  const texts = [...SAMPLES_OF_YAML, ...fc.sample(mutatedYaml, { seed: 1, numRuns: 20_000 * SAMPLES, unbiased: true })];
  const disagreements = [];
  let [index, readable] = [0, 0];
  for await (const line of ask(NEWEST_RELEASE, "load_yaml.py", texts)) {
    const [text, theirs] = [texts[index++], JSON.parse(line)];
    const disagreement = disagreementOf(theirs, text);
    if (disagreement) disagreements.push(`${disagreement}, in ${printable(text)}`);
    if (!theirs.error) readable++;
  }
  expect(disagreements).toEqual([]);
  expect(readable).toBeGreaterThan(texts.length / 3);
  expect(readable).toBeLessThan(texts.length * (2 / 3));
});

function disagreementOf({ value, error }, text) {
  const {
    root,
    problems: [problem],
  } = parseYaml(text);
  if (error) return problem ? undefined : `we accept what it refuses: ${error}`;
  if (problem && isKnownGap(problem, text)) return undefined;
  return problem ? `it reads, and we say: ${problem.message}` : firstDifference(value, typed(root));
}

function isKnownGap({ message }, text) {
  return KNOWN_GAPS.some(([says, holds]) => says.test(message) && holds.test(text));
}

function printable(text) {
  return JSON.stringify(text).replace(
    /[^ -~]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

function typed(node) {
  if (node?.kind === "sequence") return node.items.map(typed);
  if (node?.kind === "mapping")
    return { mapping: [...node.entries.values()].map(({ key, value }) => [typed(key), typed(value)]) };
  return node ? `${node.datum.type} ${pythonText(node.datum)}` : "null None";
}

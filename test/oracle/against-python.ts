import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { expect } from "vitest";
import { REPOSITORY } from "../support/command.ts";

export const sample = (arbitrary, numRuns) =>
  fc.sample(arbitrary, { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns });
export const oneOf = (words) => fc.constantFrom(...words.split(" "));
export const joined = (piece, maxLength) => fc.array(piece, { maxLength }).map((pieces) => pieces.join(""));

/** `ours` has to give what the script's `answer` gives, and undefined where that raises. */
export function expectAgreement(script, cases, ours, isExcused = () => false) {
  const answers = askPython(script, cases);
  const differences = cases
    .map((input, index) => ({ input, python: answers[index].value, ours: ours(...input) }))
    .filter((result) => !isDeepStrictEqual(result.python, result.ours) && !isExcused(result))
    .map((result) => JSON.stringify(result));
  expect([...new Set(differences)].sort((left, right) => left.length - right.length).slice(0, 25)).toEqual([]);
  // Cases that are nearly all refused, or all accepted, would test one side only.
  const refused = answers.filter(({ error }) => error).length / cases.length;
  expect(refused).toBeGreaterThan(0.05);
  expect(refused).toBeLessThan(0.9);
}

/** Calls the `answer` function of a Python script with each case, in the environment that coder-eval runs in. */
export function askPython(script, cases) {
  const program = `${script}
import json, sys, warnings
warnings.simplefilter("ignore")
def attempt(case):
    try: return {"value": answer(*case)}
    except Exception as error: return {"error": type(error).__name__}
json.dump([attempt(case) for case in json.load(sys.stdin)], sys.stdout)`;
  const output = execFileSync(join(REPOSITORY, "tools/oracle/with-release"), ["0.12.16", "-c", program], {
    input: JSON.stringify(cases),
    encoding: "utf8",
    maxBuffer: 2 ** 30,
  });
  return JSON.parse(output);
}

import { test } from "vitest";
import { RULES } from "../../server/src/rules/registry.ts";
import { checkDamaged } from "../support/damage.ts";
import { exampleFiles } from "../support/example.ts";

test("damaged copies of the rules' examples lint without a failure", () => {
  const files = RULES.flatMap(({ docs }) => Object.entries(exampleFiles(docs.bad)));
  checkDamaged(
    files.filter(([path]) => /^(?:task|experiment)\.yaml$/.test(path)).map(([, text]) => text),
    1000,
  );
});

import { test } from "vitest";
import { exampleFiles } from "../../server/src/rules/example.ts";
import { RULES } from "../../server/src/rules/registry.ts";
import { checkDamaged } from "../support/damage.ts";

test("damaged copies of the rules' examples lint without a failure", () => {
  const files = RULES.flatMap(({ docs }) => Object.entries(exampleFiles(docs.bad)));
  checkDamaged(
    files.filter(([path]) => /^(?:task|experiment)\.yaml$/.test(path)).map(([, text]) => text),
    1000,
  );
});

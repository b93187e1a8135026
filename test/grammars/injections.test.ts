import { expect, test } from "vitest";
import { unique } from "../../server/src/base/collections.ts";
import { NEWEST_RELEASE } from "../../server/src/base/release.ts";
import { criterion } from "../../server/src/framework/fields/criteria.ts";
import { fieldsAt } from "../../server/src/framework/schema/shapes.ts";
import { modelsOf } from "../../server/src/framework/schema/walk.ts";
import { testGrammarsOver } from "../support/grammar-cases.ts";
import { ourGrammars } from "../support/textmate.ts";

/** Just enough YAML, under the scope names that real grammars use. test/editors runs the same over VS Code's. */
const SMALL_YAML = {
  scopeName: "source.yaml",
  patterns: [
    { begin: "#", end: "$", name: "comment.line.yaml" },
    { begin: "^( *)\\w+: \\|$", end: "^(?!\\1 )", contentName: "string.unquoted.block.yaml" },
    { match: "\\w+:(?=\\s)", name: "entity.name.tag.yaml" },
    { begin: "'", end: "'(?!')", name: "string.quoted.single.yaml", patterns: [{ match: "''" }] },
    { begin: '"', end: '"', name: "string.quoted.double.yaml", patterns: [{ match: "\\\\." }] },
    { begin: "(?=\\w)", end: "(?=\\s+#|$)", name: "string.unquoted.plain.out.yaml" },
  ],
};

testGrammarsOver(() => [SMALL_YAML]);

function regexKeys(shape) {
  if (shape.item) return regexKeys(shape.item);
  return modelsOf(shape, NEWEST_RELEASE)
    .flatMap((model) => [...fieldsAt(model, NEWEST_RELEASE)])
    .flatMap(([key, field]) => (field.role === "regex" ? [key] : regexKeys(field.shape)));
}

test("the regex grammar names exactly the fields that hold a regex", () => {
  const patterns = ourGrammars()
    .filter(({ scopeName }) => ["task-lint.regex", "task-lint.regex-block"].includes(scopeName))
    .flatMap(({ patterns }) => patterns);
  const keys = unique(regexKeys(criterion)).sort();
  const named = patterns.map(({ begin }) => /\(\?:([\w|]+)\):/.exec(begin)[1].split("|").sort());
  expect(named).toEqual([keys, keys, keys, keys]);
});

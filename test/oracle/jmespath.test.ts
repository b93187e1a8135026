import fc from "fast-check";
import { test } from "vitest";
import { evaluate } from "../../server/src/syntax/jmespath/evaluate.ts";
import { FUNCTIONS } from "../../server/src/syntax/jmespath/functions.ts";
import { parseExpression } from "../../server/src/syntax/jmespath/parse.ts";
import { ExpressionError } from "../../server/src/syntax/jmespath/tree.ts";
import { EvaluationError } from "../../server/src/syntax/jmespath/values.ts";
import { expectAgreement, joined, oneOf, sample } from "./against-python.ts";

const DATA = {
  n: 2,
  s: "a-a",
  tags: ["mode:a", "b", "a-a"],
  numbers: [10, 9, 2.5, -3],
  items: [
    { n: 5, s: "x", tags: ["b"] },
    { n: 3, s: "é😀", tags: [] },
    { n: 5, s: "a" },
  ],
  o: { n: 0, s: "", o: { yes: true, no: false } },
};

const text = (...parts) =>
  fc.tuple(...parts.map((part) => (typeof part === "string" ? fc.constant(part) : part))).map((all) => all.join(""));
const name = oneOf('n s tags numbers items o missing constructor "tags"');
const { expression } = fc.letrec((tie) => ({
  expression: fc.oneof(
    { maxDepth: 3, depthSize: "large" },
    fc.oneof(name, name, oneOf("@ 'a' 'b' `2` `7` `null` `[]` `text` `{\"n\":2}`")),
    text(tie("expression"), oneOf("[0] [-1] [*] [] .* [1:] [::-1] [:-1:2] [2:0:-1] [-9:9]")),
    text(tie("expression"), ".", name),
    text(tie("expression"), oneOf("== != < >= && || |"), tie("expression")),
    text(oneOf("items tags numbers"), "[?", tie("expression"), "]"),
    text(oneOf("!( ("), tie("expression"), ")"),
    text("[", tie("expression"), ", {k: ", tie("expression"), "}]"),
    text(functionsOf(1), "(", tie("expression"), ")"),
    text(functionsOf(2), "(", tie("expression"), ", ", tie("expression"), ")"),
    text(oneOf("sort_by max_by min_by"), "(items, &", name, ")"),
    text("map(&", tie("expression"), ", items)"),
  ),
}));

function functionsOf(count) {
  return fc.constantFrom(...[...FUNCTIONS].filter(([, { takes }]) => takes.length === count).map(([known]) => known));
}

// Python checks a function's name and arguments only when it is called, so the script checks them in the tree.
const COMPILE = `import jmespath
from jmespath.functions import Functions
def check(node):
    if node["type"] == "function_expression":
        signature, count = Functions.FUNCTION_TABLE[node["value"]]["signature"], len(node["children"])
        assert count >= len(signature) if signature[-1].get("variadic") else count == len(signature)
    for child in node["children"]:
        if isinstance(child, dict): check(child)
def answer(text):
    check(jmespath.compile(text).parsed)
    return True`;

test("the parser accepts what Python's jmespath accepts", () => {
  const piece = fc.oneof(
    oneOf(
      'a b "a" \'a\' `1` `[x` `a"` @ 1 -1 - . . * , : [ ] [] [? ( ) { } | || & && ! == = < $ \' " ` \\ é length( not_null(',
    ),
    fc.constantFrom(" ", "\r\n", "a"),
  );
  const damaged = fc
    .tuple(expression, fc.nat(), fc.nat(1), fc.option(piece, { nil: "" }))
    .map(([whole, at, cut, extra]) => [...whole].toSpliced(at % whole.length, cut, extra).join(""));
  const cases = [...sample(joined(piece, 5), 15_000), ...sample(damaged, 15_000)].map((each) => [each]);
  expectAgreement(COMPILE, cases, (source) => !(parseExpression(source) instanceof ExpressionError) || undefined);
});

test("an expression gives what it gives in Python", () => {
  const script = `import jmespath, json
data = json.loads(${JSON.stringify(JSON.stringify(DATA))})
def answer(text): return jmespath.search(text, data)`;
  const ours = (source) => {
    const tree = parseExpression(source);
    try {
      return tree instanceof ExpressionError ? undefined : evaluate(tree, DATA);
    } catch (error) {
      if (!(error instanceof EvaluationError)) throw error;
    }
  };
  expectAgreement(
    script,
    sample(expression, 20_000).map((each) => [each]),
    ours,
  );
});

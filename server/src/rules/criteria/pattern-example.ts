import { groupBy, unique } from "../../base/collections.ts";
import { listOf } from "../../base/words.ts";
import { searchedTextsOf } from "../../framework/matrix/recorded-command.ts";
import { awaitsRow } from "../../framework/rows.ts";
import { type ExampleComment, exampleCommentsOf } from "../../project/ignore-comments.ts";
import { isFoundIn } from "../../syntax/regex/examples.ts";
import { RegexError } from "../../syntax/regex/tree.ts";
import { plansOf } from "../inputs/plans.ts";
import { type RegexInput, regexesOf } from "../inputs/regexes.ts";
import { type Context, defineRule, harnessesOf } from "../rule.ts";

const example = (pattern: string): string => `
      success_criteria:
        - type: command_executed
          description: Fetches the record.
          # task-lint: matches tool get "id-1"
          # task-lint: rejects tool get id-1 --help
          command_pattern: '${pattern}'`;

interface Surprise {
  readonly mustMatch: boolean;
  /** Set where only the way in which a harness records the command makes it come out so. */
  readonly recorded?: string;
}

export const patternExample = defineRule<Surprise>({
  id: "pattern-example",
  severity: "error",
  dependsOnHarness: true,
  summary: "An example beside a pattern comes out otherwise than it says.",
  docs: {
    why: "Write `# task-lint: matches TEXT` or `# task-lint: rejects TEXT` above a regex of a criterion, and it is tried there without a paid run. The text is the rest of the line, or a JSON string, which can hold `\\n`. It is searched as coder-eval would search it: with Python's rules and the criterion's flags, and a command as each harness of the task records it. Each pattern is tried alone, so give `exclude_pattern` examples of its own. Where dataset rows fill in a pattern, `matches` needs one row to match, and `rejects` all to miss. An example that stands by no regex is a warning.",
    bad: example(String.raw`tool\s+get\s+"?id-1"?`),
    good: example(String.raw`tool\s+get\s+"?id-1"?(?!\s+--help)`),
  },
  on: {
    file(subject, context) {
      const comments = exampleCommentsOf(subject.source);
      const regexes = comments.length > 0 ? regexesOf(subject) : [];
      for (const comment of comments) {
        const { span, target } = comment;
        const below = regexes.filter(
          ({ pattern: { origin } }) =>
            target && target.start <= origin.extent.start && origin.extent.start <= target.end,
        );
        const [first] = groupBy(below, ({ pattern }) => pattern.origin.node).values();
        if (first) tryExample(comment, first, context);
        else if (
          subject.refusals.length === 0 &&
          !awaitsRow(subject.source.text.slice(target?.start, target?.end ?? 0))
        )
          context.report({
            at: subject.source.root,
            span,
            severity: "warning",
            message: "No regex of a criterion follows this example, so it is never tried. Put it right above one.",
          });
      }
    },
  },
  describe(cases) {
    const { mustMatch, recorded } = cases[0].data;
    const verb = mustMatch ? "does not match" : "matches";
    if (recorded === undefined)
      return `The pattern ${verb} this example, which it is to ${mustMatch ? "match" : "reject"}.`;
    return `On ${listOf(harnessesOf(cases))} this command is recorded as \`${recorded}\`, and the pattern ${verb} that.`;
  },
});

/** `inputs` are one pattern as each dataset row fills it in. */
function tryExample(
  { span, text, mustMatch }: ExampleComment,
  inputs: readonly [RegexInput, ...RegexInput[]],
  { subject, matrix, report }: Context<Surprise>,
): void {
  const [{ pattern, criterion }] = inputs;
  const surprises = (texts: readonly string[]): boolean => {
    const results = inputs.flatMap(({ regex }) =>
      texts.map((each) => (regex instanceof RegexError ? undefined : isFoundIn(each, regex))),
    );
    return results.includes(true) ? !mustMatch : mustMatch && !results.includes(undefined);
  };
  const tool = criterion.as("command_executed")?.get("tool_name").value;
  const harnesses = tool === null || tool === "Bash" ? unique(plansOf(subject).map(({ harness }) => harness)) : [];
  const place = { at: pattern, span, related: [{ at: pattern, message: "the pattern" }] };
  const failing = harnesses.filter((harness) => surprises(searchedTextsOf(text, harness, matrix)));
  if (failing.length === harnesses.length && surprises([text])) report({ ...place, data: { mustMatch } });
  else
    for (const harness of failing) {
      const texts = searchedTextsOf(text, harness, matrix);
      const recorded = mustMatch ? texts[0] : texts.find((each) => surprises([each]));
      report({ ...place, harness, data: { mustMatch, recorded } });
    }
}

import fc from "fast-check";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { fixAll } from "../../../server/src/lint/fix/fix-all.ts";
import { textEditsOf } from "../../../server/src/lint/fix/text-edits.ts";
import { lint } from "../../../server/src/lint/lint.ts";
import { RULES } from "../../../server/src/rules/registry.ts";
import { toPlain } from "../../../server/src/yaml/nodes.ts";
import { parseYaml } from "../../../server/src/yaml/parse.ts";
import { exampleFiles } from "../../support/example.ts";
import { commentsIn, expectCleared, filesAfter, planFix, withEdits } from "../../support/fix.ts";
import { lintFixture, openFixture, ROOT } from "../../support/fixture.ts";
import { FIX_CASES } from "./cases.ts";

const SEED = 20270102;
const isOurs = (path) => /^(?:task|experiment)\.yaml$/.test(path);

const dress = fc.record({
  style: fc.constantFrom("as written", "as written", "block", "flow", "quoted", "wide"),
  commented: fc.array(fc.nat(40), { maxLength: 8 }),
  hasAccents: fc.boolean(),
  isCrlf: fc.boolean(),
  hasBom: fc.boolean(),
  endsInBreak: fc.boolean(),
});

const STYLES = {
  block: { indentSeq: false },
  flow: { collectionStyle: "flow", lineWidth: 50, defaultStringType: "QUOTE_DOUBLE", defaultKeyType: "PLAIN" },
  quoted: { defaultStringType: "QUOTE_SINGLE" },
  wide: { indent: 4, lineWidth: 30, minContentWidth: 10 },
};

const dataOf = (text) => JSON.stringify([toPlain(parseYaml(text).root), parseYaml(text).problems.length]);

/** The same data as people really save it. A step that would change the data is left out. */
function dressed(original, { style, commented, hasAccents, isCrlf, hasBom, endsInBreak }) {
  const { problems, repeatedKeys, comments } = parseYaml(original);
  const canRestyle = problems.length + repeatedKeys.length + comments.length === 0 && !/&\w/.test(original);
  const steps = [
    (text) => (canRestyle && STYLES[style] ? stringify(parse(text), STYLES[style]) : text),
    ...commented.map((index) => (text) => {
      const lines = text.trimEnd().split("\n");
      const line = lines[index % lines.length];
      return line.includes("#") ? text : `${lines.with(index % lines.length, `${line} # né ${index} 😀`).join("\n")}\n`;
    }),
    (text) => (hasAccents ? `# Übersicht 日本語 😀\n${text}` : text),
    (text) => (endsInBreak ? text : text.trimEnd()),
    (text) => (isCrlf ? text.replaceAll("\n", "\r\n") : text),
    (text) => (hasBom ? `\uFEFF${text}` : text),
  ];
  return steps.reduce((text, step) => (dataOf(step(text)) === dataOf(original) ? step(text) : text), original);
}

function expectWellKept(before, after, rule) {
  for (const path of Object.keys(before).filter(isOurs)) {
    const comments = (text) =>
      commentsIn(text)
        .filter((comment) => !comment.includes("task-lint:"))
        .sort();
    if (before[path] === after[path]) continue;
    expect(parseYaml(after[path]).problems).toEqual([]);
    if (rule !== "yaml-syntax") expect(comments(after[path])).toEqual(comments(before[path]));
    expect(after[path].startsWith("\uFEFF")).toBe(before[path].startsWith("\uFEFF"));
    expect(after[path]).not.toMatch(before[path].includes("\r\n") ? /(?<!\r)\n/ : /\r/);
  }
}

function checkFixes(rule, files, flags) {
  const { workspace } = openFixture(files, flags);
  const findings = lint(workspace, []).findings.filter((finding) => finding.rule === rule);
  for (const finding of findings) {
    for (const fix of finding.fixes) {
      const plan = planFix(workspace, fix);
      expect(plan.reason, fix.title).toBeUndefined();
      const after = filesAfter(files, plan);
      expect(withEdits(files, textEditsOf(workspace, fix, () => undefined).edits, `${ROOT}/`)).toEqual(after);
      expectWellKept(files, after, rule);
      expectCleared(finding, findings, lintFixture(after, flags));
    }
  }
  const result = fixAll(workspace, [], { unsafe: true });
  const settled = filesAfter(files, result);
  expectWellKept(files, settled, rule);
  expect(result.declined.filter(({ fix }) => !fix.needsChoice)).toEqual([]);
  expect(fixAll(openFixture(settled, flags).workspace, [], { unsafe: true }).applied).toEqual([]);
}

const FIXTURES = RULES.flatMap(({ id, docs }) => [
  { id, fixture: docs.bad, flags: { release: "0.12.16", ...docs.flags } },
  ...(FIX_CASES[id] ?? []).map(([fixture, , , flags]) => ({ id, fixture, flags: { release: "0.12.16", ...flags } })),
]).filter(({ id, fixture, flags }) =>
  lintFixture(fixture, flags).some(({ rule, fixes }) => rule === id && fixes.length > 0),
);

test("each rule with a fix says so in its docs", () => {
  const silent = RULES.filter(({ id, docs }) => !docs.fix && FIXTURES.some((fixture) => fixture.id === id));
  expect(silent.map(({ id }) => id)).toEqual([]);
});

test.each(FIXTURES)(
  "every fix of $id parses, clears its finding, keeps comments and settles (%#)",
  ({ id, fixture, flags }) => {
    const plain = { style: "as written", commented: [], hasAccents: true, hasBom: true, endsInBreak: true };
    const property = fc.property(dress, (how) => {
      const entries = Object.entries(exampleFiles(fixture)).map(([path, text]) => [
        path,
        isOurs(path) ? dressed(text, how) : text,
      ]);
      checkFixes(id, Object.fromEntries(entries), flags);
    });
    const examples = [true, false].map((isCrlf) => [{ ...plain, isCrlf }]);
    fc.assert(property, { seed: SEED + fixture.length, numRuns: 6, examples });
  },
);

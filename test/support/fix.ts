import { expect } from "vitest";
import { dedent } from "../../server/src/base/text.ts";
import { bySeverity } from "../../server/src/lint/finding.ts";
import { Draft } from "../../server/src/lint/fix/draft.ts";
import { editsOf } from "../../server/src/lint/fix/text-edits.ts";
import { lint } from "../../server/src/lint/lint.ts";
import { parseYaml } from "../../server/src/yaml/parse.ts";
import { exampleFiles } from "./example.ts";
import { lintFixture, openFixture, ROOT } from "./fixture.ts";

const relative = (file) => file.slice(ROOT.length + 1);

export function commentsIn(text) {
  return parseYaml(text).comments.map(({ start, end }) => text.slice(start, end).trimEnd());
}

/** What one fix does to the files, or the `reason` why it is refused. */
export function planFix(workspace, fix) {
  const plan = new Draft(workspace).preview(fix);
  return typeof plan === "string" ? { reason: plan } : plan;
}

/** The files after a plan of `planFix` or `fixAll`. It goes by the edits, as an editor does. */
export function filesAfter(files, plan) {
  const result = withEdits(files, plan.files.flatMap(editsOf), `${ROOT}/`);
  for (const { file, after } of plan.files) expect(result[relative(file)]).toBe(after);
  return result;
}

/** A finding is cleared if it is gone, or has become a milder one that says more than another number. */
export function expectCleared({ rule, severity, message }, before, after) {
  const wordsOf = (text) => text.replace(/\d+/g, "");
  const isAlike = (each) => bySeverity(each.severity, severity) <= 0 || wordsOf(each.message) === wordsOf(message);
  const count = (all) => all.filter((each) => each.rule === rule && isAlike(each)).length;
  expect(count(after), `findings of ${rule} after the fix`).toBeLessThan(count(before));
}

/** The fixes of a rule's first finding, as `title` or `title (unsafe)`. */
export function fixTitles(rule, fixture, flags = {}) {
  const finding = lintFixture(fixture, { release: "0.12.16", ...flags }).find((each) => each.rule === rule);
  expect(finding, `a finding of ${rule}`).toBeDefined();
  return finding.fixes.map(({ title, safe }) => (safe ? title : `${title} (unsafe)`));
}

/**
 * Makes a fix of the rule's first finding that has one: its first, or the one whose title holds `title`. Asserts that the
 * engine accepts it and that the rule then finds less, and returns the fix with all the files.
 */
export function applyFix(rule, fixture, { title = "", ...flags } = {}) {
  const options = { release: "0.12.16", ...flags };
  const { files, workspace } = openFixture(fixture, options);
  const findings = lint(workspace, []).findings.filter((finding) => finding.rule === rule);
  const fix = findings.flatMap(({ fixes }) => fixes).find((each) => each.title.includes(title));
  expect(fix, `a fix of ${rule}`).toBeDefined();
  const plan = planFix(workspace, fix);
  expect(plan.reason).toBeUndefined();
  const after = filesAfter(files, plan);
  expectCleared(
    findings.find(({ fixes }) => fixes.includes(fix)),
    findings,
    lintFixture(after, options),
  );
  return { fix, files: after };
}

/**
 * Asserts that `applyFix` turns one fixture into another, and returns the fix. `after` need hold only the files that
 * change. The keys that `exampleFiles` adds to task.yaml are left out of the comparison.
 */
export function checkFix(rule, before, after, options = {}) {
  const { fix, files } = applyFix(rule, before, options);
  const ownText = (fixture) => dedent(fixture).split(/^# file: /m)[0];
  const added = exampleFiles(before)
    ["task.yaml"].slice(ownText(before).length)
    .split(/(?<=\n)/);
  const task = added.reduce((text, line) => text.replace(line, ""), files["task.yaml"]);
  const expected = { ...exampleFiles(after), "task.yaml": ownText(after) || ownText(before) };
  expect({ ...files, "task.yaml": task }).toMatchObject(expected);
  return fix;
}

/** Texts by path after the edits of a JSON report, made as docs/output.md tells a program to. */
export function withEdits(files, edits, prefix = "") {
  const after = { ...files };
  for (const { file, start, end, text } of edits.toReversed()) {
    const before = after[file.slice(prefix.length)] ?? "";
    const starts = [...before.matchAll(/^\uFEFF?|\r\n?|\n/g)].map((match) => match.index + match[0].length);
    const offset = ({ line, column }) => starts[line - 1] + column - 1;
    after[file.slice(prefix.length)] = before.slice(0, offset(start)) + text + before.slice(offset(end));
  }
  return after;
}

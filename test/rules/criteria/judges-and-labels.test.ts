import { describe, expect, test } from "vitest";
import { checkFix } from "../../support/fix.ts";
import { checkRule } from "../../support/fixture.ts";
import { casesOf, rows, task } from "./cases.ts";

const judge = (keys = "weight: 1") => `llm_judge, prompt: p, ${keys}`;

describe("judge-blind", () => {
  const { reports, silent } = casesOf("judge-blind", "error");

  test.each([
    judge(),
    judge("files: [$TASK_DIR/rubric.md], include_agent_output: false"),
    "system_one_judge, questions: { a: { type: noul, instructions: i } }",
  ])("%s", (criterion) => void reports(criterion));

  test.each([
    judge("files: [$TASK_DIR/rubric.md, out.txt]"),
    judge("include_agent_output: true"),
    judge("include_dialog: true"),
    judge("include_tool_calls: true"),
    judge("enabled: false"),
    "agent_judge, prompt: p",
  ])("is silent on %s", (criterion) => silent(criterion));

  test("is silent without an agent", () => silent(judge(), { rest: "agent: { type: none }\ninitial_prompt: null" }));
  test("leaves a misspelt key to unknown-key", () => void checkRule("judge-blind", task(judge("file: [out.txt]"))));
});

describe("judge-last-turn", () => {
  const { reports, silent, fixed } = casesOf("judge-last-turn", "warning");
  const dialog = (keys = "enabled: true") => ({
    rest: `initial_prompt: Go.\nsimulation: { persona: p, goal: g, ${keys} }`,
  });
  const OUTPUT = judge("include_agent_output: true");

  test("the agent's output", () => {
    reports(OUTPUT, dialog());
    reports("agent_judge, prompt: p, include_agent_output: true, include_dialog: false", dialog());
    expect(fixed(OUTPUT, "include_dialog", dialog())).toBe(true);
  });

  test("tool calls", () => {
    expect(
      reports(judge("include_tool_calls: true, include_dialog: true"), { level: "info", ...dialog() }).fixes,
    ).toEqual([]);
  });

  test("a dialog that an experiment turns on", () => {
    const rest =
      "# file: experiment.yaml\nexperiment_id: e\ndefaults:\n  simulation: { enabled: true, persona: p, goal: g }\nvariants: [{ variant_id: v }]";
    reports(OUTPUT, { rest });
  });

  test("is silent on one turn, and on the whole dialog", () => {
    silent(OUTPUT);
    silent(OUTPUT, dialog("enabled: false"));
    silent(OUTPUT, dialog("enabled: true, max_turns: 1"));
    silent(`${OUTPUT}, include_dialog: true`, dialog());
    silent(`${OUTPUT}, enabled: false`, dialog());
  });
});

describe("skill-name-shape", () => {
  const { reports, silent, fixed } = casesOf("skill-name-shape", "error");
  const skill = (name, expected) => `skill_triggered, skill_name: '${name}', expected_skill: '${expected}'`;

  test("a prefixed skill_name", () => {
    expect(reports(skill("p:a", "p:a")).message).toContain("can never pass");
    expect(reports(skill("p:a", "")).message).toContain("can never fail");
    expect(fixed(skill("p:a", "p:a"), "")).toMatchObject({ skill_name: "a", expected_skill: "a" });
    expect(fixed(skill("p:a", "b"), "")).toMatchObject({ skill_name: "a", expected_skill: "b" });
  });

  test.each(["yes", "true", "True", "p:a"])("expected_skill: %s", (expected) => {
    reports(skill("a", expected));
    expect(fixed(skill("a", expected), "expected_skill")).toBe("a");
  });

  test("a row's value is reported and not rewritten", () => {
    expect(reports(skill("a", "${row.x}"), rows("x: a", "x: true"))).toMatchObject({
      fixes: [],
      message: expect.stringMatching(/^In row r1/),
    });
  });

  test.each(["a", "", "b", "p:b", "no", "${row.x}"])("is silent on expected_skill: %j", (expected) =>
    silent(skill("a", expected)),
  );
});

describe("label-not-allowed", () => {
  const { reports, silent } = casesOf("label-not-allowed", "error");
  const label = (expected, keys = "weight: 1") =>
    `classification_match, path: a, allowed_labels: [spam, Ham], expected_label: '${expected}', ${keys}`;

  test("a label that is not listed", () => {
    expect(reports(label("spma")).message).toContain("Did you mean spam?");
    reports(label("ham", "case_sensitive: true"));
    expect(reports(label("${row.x}"), rows("x: spam", "x: eggs")).message).toMatch(/^In row r1: "eggs"/);
  });

  test.each(["spam", "HAM", " spam ", "(none)", "(other)", "${row.x}"])("is silent on %j", (expected) =>
    silent(label(expected)),
  );
});

describe("reference-misused", () => {
  const { reports, silent, fixed } = casesOf("reference-misused", "warning");
  const reference = { rest: "reference: { directory: ref }\n# file: ref/a.py\nx = 1" };
  const compare = (file, keys = "weight: 1") =>
    `reference_comparison, reference_file: a.py, agent_file: ${file}, ${keys}`;

  test("pass_threshold", () => {
    reports(compare("a.py", "pass_threshold: 0.5"), reference);
    expect(fixed(compare("a.py", "pass_threshold: 0.5"), "similarity_threshold", reference)).toBe(0.5);
    const [both, one] = ["pass_threshold: 0.5, similarity_threshold: 0.6", "similarity_threshold: 0.6"].map((keys) =>
      task(compare("a.py", keys), "", reference.rest),
    );
    expect(checkFix("reference-misused", both, one).safe).toBe(false);
  });

  test("a method for Python on another language", () => {
    expect(reports(compare("a.ts"), { level: "error", ...reference }).text).toBe("agent_file: a.ts");
    reports(compare("src/A.cs", "comparison_method: complexity"), { level: "error", ...reference });
  });

  test.each([
    compare("a.py"),
    compare("a.json"),
    compare("answer.txt"),
    compare("rules.bzl"),
    compare("bin/tool"),
    compare(".pythonrc"),
    compare("a.ts", "comparison_method: token"),
  ])("is silent on %s", (criterion) => silent(criterion, reference));
});

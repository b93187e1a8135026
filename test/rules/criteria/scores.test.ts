import { describe, expect, test } from "vitest";
import { checkRule } from "../../support/fixture.ts";
import { assertion, casesOf, command, GUARD, json, rows, task } from "./cases.ts";

const FILE = "file_exists, path: a";
const words = (count, prefix = "w") => `[${Array.from({ length: count }, (_, index) => `${prefix}${index}x`)}]`;

describe("count-cannot-fail", () => {
  const { reports, silent } = casesOf("count-cannot-fail", "warning");

  test.each(["min_count: 0", "min_count: '0'", "min_count: 0, max_count: null"])(
    "%s",
    (keys) => void reports(command("go", keys)),
  );
  test.each([GUARD, "min_count: 0, max_count: 3", "min_count: 1"])("is silent on %s", (keys) =>
    silent(command("go", keys)),
  );
  test("is silent on the alias", () => silent("command_not_executed, command_pattern: go, min_count: 0"));
  test("leaves a misspelt max_count to unknown-key", () =>
    void checkRule("count-cannot-fail", task(command("go", "min_count: 0, max_cont: 0"))));
  test("reports once for all rows", () => void reports(command("${row.p}", "min_count: 0"), rows("p: a", "p: b")));
});

describe("alias-count-ignored", () => {
  const { reports, silent } = casesOf("alias-count-ignored", "warning");
  const alias = (keys) => `command_not_executed, command_pattern: go, ${keys}`;

  test.each(["max_count: 2", "min_count: 1"])("%s", (keys) => expect(reports(alias(keys)).text).toBe(keys));
  test.each([alias("max_count: 0"), alias(GUARD), alias("max_count: null"), command("go", "max_count: 2")])(
    "is silent on %s",
    (criterion) => silent(criterion),
  );
});

describe("duplicate-criterion", () => {
  const { reports, silent } = casesOf("duplicate-criterion", "warning");
  const same = `${FILE}, description: Same.`;

  test("however it is spelt", () => {
    expect(reports([same, same]).related).toMatchObject([{ key: "success_criteria[0]" }]);
    reports([same, command("go"), "file_exists, weight: 1.0, description: Same., path: 'a'"]);
    checkRule("duplicate-criterion", `success_criteria:\n  - &a { type: ${same} }\n  - *a #! warning`);
  });

  test("is silent where anything differs", () => {
    silent([FILE, FILE]);
    silent([same, `${same}, weight: 2`]);
    silent(
      ["file_exists, description: d, path: '${row.a}'", "file_exists, description: d, path: '${row.b}'"],
      rows("a: x, b: x"),
    );
  });
});

describe("contradiction", () => {
  const { reports, silent } = casesOf("contradiction", "error");
  const texts = (keys) => `file_contains, path: a, ${keys}`;

  test("in one file check", () => {
    expect(reports(texts("includes: [ok, invalid], excludes: [x, valid]")).text).toBe("valid");
    reports("file_check, path: a, includes: [a], excludes: [a]");
    reports("file_check, path: a, excludes: ['']");
    expect(reports(texts("includes: [a], excludes: ['${row.x}']"), rows("x: b", "x: a")).message).toMatch(/^In row r1/);
  });

  test.each([
    "includes: [valid], excludes: [invalid]",
    "includes: [Valid], excludes: [val]",
    "includes: [a], excludes: [a], pass_threshold: 0.5",
    "includes: [a], excludes: [''], pass_threshold: 0",
    "includes: [a, b, c], excludes: [a], pass_threshold: 0.8",
    "includes: ['${row.x}'], excludes: [row]",
  ])("is silent on %s", (keys) => silent(texts(keys)));

  test.each([
    ["", GUARD],
    ["tool_name: Bash, require_success: true", GUARD],
    ["min_count: 3", "min_count: 0, max_count: 1"],
  ])(
    "a call with %j and with %j",
    (required, forbidden) => void reports([command("go", required), command("go", forbidden)]),
  );

  test("a call that the alias forbids", () =>
    void reports([command("go"), "command_not_executed, command_pattern: go"]));

  test.each([
    ["", `${GUARD}, exclude_pattern: --dry`],
    ["exclude_pattern: --dry", GUARD],
    ["tool_name: Bash", `${GUARD}, tool_name: Write`],
    ["", `${GUARD}, tool_name: Write`],
    ["", `${GUARD}, require_success: true`],
    ["", "min_count: 0, max_count: 1"],
    ["pass_threshold: 0", GUARD],
    ["", `${GUARD}, weight: 0`],
    ["min_count: 2, pass_threshold: 0.5", "min_count: 0, max_count: 1"],
  ])("is silent on a call with %j and with %j", (required, forbidden) =>
    silent([command("go", required), command("go", forbidden)]),
  );

  test("does not mix rows", () => {
    const pair = [command("${row.yes}"), command("${row.no}", GUARD)];
    silent(pair, rows("'yes': a, 'no': b", "'yes': b, 'no': a"));
    reports(pair, rows("'yes': a, 'no': a"));
  });
});

describe("default-threshold-slack", () => {
  const { reports, silent } = casesOf("default-threshold-slack", "warning");
  const check = (keys) => `file_check, path: a, ${keys}`;
  const assertions = (count) =>
    json(...Array.from({ length: count }, (_, index) => assertion(`k${index}`, "expected: 1")));

  test.each([
    [10, (count) => check(`includes: ${words(count)}`)],
    [10, (count) => check(`excludes: ${words(count)}`)],
    [5, (count) => `file_contains, path: a, includes: [a], excludes: ${words(count)}`],
    [4, (count) => check(`includes: ${words(count)}, excludes: [b], patterns: [{ pattern: c }]`)],
    [10, assertions],
    [5, (count) => `${assertions(count)}, json_schema: schema.json`],
  ])("starts at %i items (%#)", (count, criterion) => {
    reports(criterion(count));
    silent(criterion(count - 1));
  });

  test("names the forbidden texts first", () => {
    expect(reports(check(`includes: ${words(5)}, excludes: ${words(5, "v")}`)).text).toBe("excludes");
  });

  test.each(["pass_threshold: 0.9", "pass_threshold: 1", "weight: 0"])("is silent with %s", (keys) =>
    silent(check(`includes: ${words(12)}, ${keys}`)),
  );
});

describe("includes-irrelevant", () => {
  const { reports, silent } = casesOf("includes-irrelevant", "warning");
  const check = (keys, threshold) => `file_check, path: a, includes: [a, b], ${keys}, pass_threshold: ${threshold}`;

  test.each([
    ["excludes: [c]", 0.5],
    ["patterns: [{ pattern: c, must_match: false }]", 0.5],
    ["excludes: [c], patterns: [{ pattern: d }]", 0.3],
  ])("%s at %d", (keys, threshold) => void reports(check(keys, threshold)));

  test.each([
    ["excludes: [c]", 0],
    ["excludes: [c]", 0.51],
    ["excludes: []", 0.5],
    ["excludes: [c], patterns: [{ pattern: d }]", 0.5],
  ])("is silent on %s at %d", (keys, threshold) => silent(check(keys, threshold)));
});

describe("no-gate", () => {
  const { silent } = casesOf("no-gate", "warning");
  const reports = (criteria, flags) => checkRule("no-gate", task(criteria).replace(":\n", ": #! warning\n"), flags);

  test("every way of not gating", () => {
    reports([`${FILE}, weight: 0`, `${FILE}, pass_threshold: 0`, "agent_judge, prompt: p, enabled: false"]);
    silent([`${FILE}, weight: 0`, FILE]);
  });

  test("a weight of 0 gates in old releases", () => {
    reports(`${FILE}, weight: 0`, { release: "0.8.9" });
    silent(`${FILE}, weight: 0`, { release: "0.8.8" });
  });

  test("a suite threshold gates", () =>
    silent(`${FILE}, pass_threshold: 0, suite_thresholds: { mean: 0.5 }`, rows("a: 1")));

  test("says nothing of what does not load", () => {
    checkRule("no-gate", "success_criteria: []");
    checkRule("no-gate", task([`${FILE}, weight: 0`, "file_exist"]));
  });
});

describe("weight-zero-gates", () => {
  const { reports, silent, fixed } = casesOf("weight-zero-gates", "warning");
  const old = { release: "0.8.8" };

  test("only in old releases", () => {
    reports(`${FILE}, weight: 0`, old);
    silent(`${FILE}, weight: 0`, { release: "0.8.9" });
  });

  test.each([
    `${FILE}, weight: 0, pass_threshold: 0`,
    `${FILE}, weight: 0.1`,
    "agent_judge, prompt: p, enabled: false, weight: 0",
  ])("is silent on %s", (criterion) => silent(criterion, old));

  test("sets the threshold", () =>
    expect(fixed(`${FILE}, weight: 0, pass_threshold: 1`, "pass_threshold", old)).toBe(0));
});

describe("stop-skips-criteria", () => {
  const { reports, silent } = casesOf("stop-skips-criteria", "warning");
  const STOPS = command("go", "stop_early: { on_pass: stop }");

  test("beside a criterion that gates", () => {
    expect(reports([FILE, STOPS])).toMatchObject({ text: "on_pass: stop", related: [{ key: "success_criteria[0]" }] });
  });

  test.each([
    `${FILE}, weight: 0`,
    `${FILE}, pass_threshold: 0`,
    `${FILE}, description: Advisory once stopped.`,
    command("rm", `${GUARD}, stop_early: {}`),
  ])("is silent beside %s", (other) => silent([other, STOPS]));

  test("is silent without a stop on pass", () => {
    silent([FILE, command("go", "stop_early: {}")]);
    silent([FILE, command("go", `${GUARD}, stop_early: { on_pass: stop }`)]);
    silent([FILE, STOPS], { rest: "run_limits: { stop_early: false }" });
    silent([FILE, STOPS], { defines: ["run_limits.stop_early=false"] });
  });

  test("stop_when", () => {
    const on = { release: "0.9.4", rest: "run_limits: { stop_early: true }" };
    reports([FILE, command("go", "stop_when: pass")], on);
    reports([FILE, command("go", "stop_when: auto")], on);
    silent([FILE, command("go", `${GUARD}, stop_when: auto`)], on);
    silent([FILE, command("go", "stop_when: pass")], { release: "0.9.4" });
  });
});

describe("suite-metric-unknown", () => {
  const { reports, silent } = casesOf("suite-metric-unknown", "error");
  const SKILL = "skill_triggered, skill_name: a, expected_skill: a";
  const LABEL = "classification_match, path: a, expected_label: spam, allowed_labels: [spam, ham]";
  const gate = (criterion, thresholds) => `${criterion}, suite_thresholds: { ${thresholds} }`;
  const dataset = rows("label: eggs");

  test.each([
    [FILE, "accuracy: 0.5"],
    [FILE, "pass_rate: 0.5"],
    [FILE, "mean: 80"],
    [SKILL, "recall: 0.5"],
    [SKILL, "recall.a: 0.5"],
    [LABEL, "f1.Spam: 0.5"],
    [LABEL, "f1.spam: 1.5"],
  ])("%s with %s", (criterion, thresholds) => void reports(gate(criterion, thresholds), dataset));

  test.each([
    [FILE, "count: 20, mean: 1, median: 0, std: 0, min: 0, max: 1, completion_rate: 0.9"],
    [SKILL, "accuracy: 1, macro_f1: 1, weighted_f1: 1, micro_f1: 1, recall.yes: 1, precision.no: 1"],
    [LABEL, "f1.spam: 1, recall.(other): 0"],
    [LABEL.replace("ham", "'${row.label}'"), "f1.eggs: 1"],
  ])("is silent on %s with %s", (criterion, thresholds) => silent(gate(criterion, thresholds), dataset));
});

test("stop-skips-criteria takes a comment for the author's word, on its own criterion only", () => {
  const fixture = (marker, comment, next) => `
    success_criteria:
      - { type: command_executed, description: d, command_pattern: make, stop_early: { on_pass: stop } } ${marker}
      - type: file_exists ${comment}
        description: d
        path: a
    tags: [a] ${next}`;
  checkRule("stop-skips-criteria", fixture("", "# advisory", ""));
  checkRule("stop-skips-criteria", fixture("#! warning", "", "# advisory"));
});

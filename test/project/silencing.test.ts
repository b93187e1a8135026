import { describe, expect, test } from "vitest";
import { lintFixture, ROOT } from "../support/fixture.ts";
import { experiment, task } from "../support/tasks.ts";

const RUN = "runs: [{ experiment: e.yaml }]\n";
const DENY = "agent: { disallowed_tools: [Bash] }";

function placesOf(rule, files, paths = [], flags = {}) {
  return lintFixture(files, flags, paths)
    .filter((finding) => finding.rule === rule)
    .map(({ file, severity }) => `${file.slice(ROOT.length + 1)} ${severity}`);
}

describe("an ignore comment", () => {
  const ignoring = (line, rule = "tool-policy-ignored") => task("a", `${line} # task-lint: ignore[${rule}]\n`);
  const unused = (files, flags) => placesOf("unused-ignore", files, [], flags);
  const underClaude = { "task-lint.yaml": RUN, "e.yaml": experiment("defaults: { agent: { type: claude-code } }") };

  test("is unused where all is known", () => {
    expect(unused({ ...underClaude, "a.yaml": ignoring(DENY) })).toEqual(["a.yaml warning"]);
    expect(unused({ "a.yaml": ignoring(DENY) }, { types: ["claude-code"] })).toEqual(["a.yaml warning"]);
    expect(unused({ "a.yaml": ignoring("tags: [a]", "invalid-value") })).toEqual(["a.yaml warning"]);
  });

  test.each([
    ["its task does not load", { ...underClaude, "a.yaml": ignoring("agent: { disallowed_tools: Bash }") }],
    [
      "the experiment does not load",
      { ...underClaude, "e.yaml": experiment("defaults: { agent: {"), "a.yaml": ignoring(DENY) },
    ],
    ["no harness is declared", { "a.yaml": ignoring("agent: { type: claude-code, disallowed_tools: [Bash] }") }],
    [
      "a task under its experiment does not load",
      {
        "task-lint.yaml": RUN,
        "e.yaml": experiment("description: d # task-lint: ignore[no-gate]"),
        "a.yaml": task("a", "tags: 1"),
      },
    ],
  ])("may be in use where %s", (_, files) => {
    expect(unused(files)).toEqual([]);
  });

  test.each([["a.yaml"], ["b.yaml"]])("in %s lets two tasks share an id, whichever is checked", (file) => {
    const files = {
      ".git": "",
      "a.yaml": task("x"),
      "b.yaml": task("x"),
      [file]: task("x # task-lint: ignore[duplicate-task-id]"),
    };
    for (const paths of [[], ["a.yaml"], ["b.yaml"]]) expect(lintFixture(files, {}, paths)).toEqual([]);
    expect(placesOf("duplicate-task-id", { ...files, "c.yaml": task("x") })).toEqual(["c.yaml error"]);
  });
});

describe("an override", () => {
  const under = (config) =>
    placesOf("tool-policy-ignored", {
      "task-lint.yaml": RUN + config,
      "e.yaml": experiment("defaults: { agent: { type: codex, model: m, disallowed_tools: [Bash] } }"),
      "a.yaml": task("a"),
    });
  const level = (file, name) => `{ files: [${file}], rules: { tool-policy-ignored: ${name} } }`;

  test("turns a rule on in an experiment", () => {
    expect(under(`rules: { tool-policy-ignored: off }\noverrides: [${level("e.yaml", "error")}]`)).toEqual([
      "e.yaml error",
    ]);
  });

  test("keeps a task from adding to the experiment's finding", () => {
    expect(under(`overrides: [${level("e.yaml", "error")}, ${level("a.yaml", "off")}]`)).toEqual([]);
  });
});

test.each(["a", "z"])("two projects that share an experiment each give its findings their level (%s)", (lenient) => {
  const config = (level) =>
    `runs: [{ experiment: ../e.yaml, harnesses: [claude-code, codex], model-from-cli: true }]\nrules: { max-turns-unit: ${level} }`;
  const files = {
    "e.yaml": experiment("defaults: { run_limits: { max_turns: 4 } }"),
    [`${lenient}/task-lint.yaml`]: config("info"),
    [`${lenient}/t.yaml`]: task("t"),
    "b/task-lint.yaml": config("error"),
    "b/t.yaml": task("t"),
  };
  expect(lintFixture(files, { release: "0.12.0" }, [lenient, "b"])).toMatchObject([
    { rule: "max-turns-unit", severity: "error" },
  ]);
});

test("a comment is not called unused under another release than the pinned one", () => {
  const files = {
    "task-lint.yaml": "coder-eval: 0.12.0",
    "a.yaml": task("a", "run_limits: { max_turns: 4 } # task-lint: ignore[max-turns-unit]"),
  };
  expect(lintFixture(files, { release: "0.12.16", types: ["codex"], model: "m" })).toEqual([]);
});

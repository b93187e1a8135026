import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { explainRule } from "../../server/src/features/explain.ts";
import { ruleById } from "../../server/src/rules/registry.ts";
import { taskLint, temporaryFolder } from "../support/command.ts";
import { commitAll, edit, git, temporaryRepository } from "../support/git.ts";
import { task } from "../support/tasks.ts";

const OUTSIDE_CI = { GITHUB_WORKSPACE: "", GITHUB_STEP_SUMMARY: "", GITHUB_BASE_REF: "" };
const run = (files, ...args) => taskLint(args, { cwd: temporaryFolder(files), env: OUTSIDE_CI });
const ON_CODEX = ["--coder-eval", "0.11.2", "--type", "codex", "--model", "m"];

test("the pretty format marks a value in the columns that a terminal gives it", () => {
  const { stdout } = run({ "a.yaml": task("a", "tags: [日本, Bad]") });
  expect(stdout).toContain(`| tags: [日本, Bad]\n      | ${" ".repeat(7)}^^^^\n`);
  expect(stdout).toContain(`| tags: [日本, Bad]\n      | ${" ".repeat(13)}^^^\n`);
});

describe("the github format", () => {
  test("has one command a finding, errors first", () => {
    const files = { "a.yaml": task("a", "run_limits: { max_turns: 60 }"), "b.yaml": task("b", "tags: [Bad]") };
    const { status, stdout } = run(files, "--format", "github", "--level", "info", ...ON_CODEX);
    expect(stdout.split("\n").slice(0, 3)).toEqual([
      expect.stringMatching(
        /^::error file=b.yaml,line=5,endLine=5,col=8,endColumn=11,title=task-lint \(invalid-value\)::b.yaml:5:8: /,
      ),
      expect.stringMatching(/^::notice file=a.yaml,line=5,/),
      "task-lint: 1 error, 0 warnings, 1 info in 2 files.",
    ]);
    expect(status).toBe(1);
  });

  test("keeps a task's text and name from becoming a command", () => {
    const files = { "x,y: 100%0A\n::stop.yaml": task("a", '"\\n::error::%0A": 1\nagent: { type: "##[error]" }') };
    const lines = run(files, "--format", "github").stdout.trimEnd().split("\n");
    const commands = lines.filter((line) => line.startsWith("::"));
    expect(commands).toHaveLength(2);
    for (const line of commands) expect(line).toContain(" file=x%2Cy%3A 100%250A\uFFFD%3A%3Astop.yaml,line=");
    expect(commands.join()).toContain("::error::%250A");
    expect(lines.slice(2).join()).toContain("## [error]");
  });

  test("gives a flag's finding no file", () => {
    const { stdout } = run({ "a.yaml": task("a") }, "--format", "github", ...ON_CODEX, "-D", "run_limits.max_turns=5");
    expect(stdout).toMatch(/^::warning title=task-lint \(max-turns-unit\)::<command line>: /);
  });

  test("names files from the checkout, and adds a job summary in which text stays text", () => {
    const checkout = temporaryFolder({
      "evals/a.yaml": task("a", '"a|b <img> [c](d) `e` _f_": 1'),
      summary: "earlier\n",
    });
    const env = { GITHUB_WORKSPACE: checkout, GITHUB_STEP_SUMMARY: join(checkout, "summary") };
    expect(taskLint(["--format", "github"], { cwd: join(checkout, "evals"), env }).stdout).toContain(
      "file=evals/a.yaml,",
    );
    const summary = readFileSync(env.GITHUB_STEP_SUMMARY, "utf8");
    expect(summary).toMatch(/^earlier\n## task-lint\n/);
    expect(summary).toContain("| warning | unknown-key | 1 |");
    expect(summary).toContain("| warning | a.yaml:5:1 | unknown-key |");
    expect(summary).toContain("a\\|b \\<img\\> \\[c\\](d) \\`e\\` \\_f\\_");
  });
});

describe("in a workflow", () => {
  const annotated = (stdout) => [...stdout.matchAll(/^::\w+ file=(.*?),/gm)].map(([, file]) => file);

  test("paths start at the repository, also in a folder of the job's and for a submodule", () => {
    const job = temporaryRepository({ "checkout/evals/a.yaml": task("a", "tags: [Bad]") });
    const checkout = join(job, "checkout");
    git(checkout, "init", "--quiet");
    git(checkout, "submodule", "--quiet", "add", temporaryRepository({ "b.yaml": task("b", "tags: [Bad]") }), "sub");
    const { stdout } = taskLint(["--format", "github", "checkout"], { cwd: job, env: { GITHUB_WORKSPACE: job } });
    expect(annotated(stdout)).toEqual(["evals/a.yaml", "sub/b.yaml"]);
  });

  test("a pull request's findings come first, then those in its files", () => {
    const cwd = temporaryRepository(
      Object.fromEntries([..."abc"].map((id) => [`${id}.yaml`, task(id, "tags: [Bad]")])),
    );
    git(cwd, "update-ref", "refs/remotes/origin/trunk", "HEAD");
    edit(cwd, { "c.yaml": `# Why.\n${task("c", "tags: [Bad]")}`, "z.yaml": task("z", "owner: x") });
    commitAll(cwd);
    const inPullRequest = (base) => {
      const env = { GITHUB_BASE_REF: base, GITHUB_STEP_SUMMARY: join(temporaryFolder(), "summary") };
      return { ...taskLint(["--format", "github"], { cwd, env }), page: readFileSync(env.GITHUB_STEP_SUMMARY, "utf8") };
    };
    const { status, stdout, page } = inPullRequest("trunk");
    expect([status, annotated(stdout)]).toEqual([1, ["z.yaml", "c.yaml", "a.yaml", "b.yaml"]]);
    expect(page).toContain("| new warning | z.yaml:5:1 |");

    const lost = inPullRequest("not-fetched");
    expect([lost.status, annotated(lost.stdout)]).toEqual([1, ["a.yaml", "b.yaml", "c.yaml", "z.yaml"]]);
    expect(lost.page).toContain("fetch-depth: 0");
  });

  test("a broken config is an annotation, and a result in SARIF", () => {
    const files = { "task-lint.yaml": "\nrnus: []", "a.yaml": task("a") };
    expect(run(files, "--format", "github")).toMatchObject({
      status: 2,
      stdout: expect.stringMatching(/^::error file=task-lint.yaml,line=2,.*Did you mean runs\?.*\n$/),
    });
    expect(JSON.parse(run(files, "--format", "sarif").stdout).runs[0]).toMatchObject({
      invocations: [{ executionSuccessful: false }],
      results: [{ ruleId: "invalid-config", locations: [{ physicalLocation: { region: { startLine: 2 } } }] }],
    });
  });

  test("so is any other cause of a stop", () => {
    expect(run({}, "--format", "github", "100%.yaml").stdout).toBe(
      "::error title=task-lint::100%25.yaml does not exist.\n",
    );
    expect(JSON.parse(run({}, "--format", "sarif", "a.yaml").stdout).runs[0].invocations).toMatchObject([
      { executionSuccessful: false, toolExecutionNotifications: [{ message: { text: "a.yaml does not exist." } }] },
    ]);
  });
});

describe("the sarif format", () => {
  const sarif = (files, ...args) => JSON.parse(run(files, "--format", "sarif", ...args).stdout).runs[0];

  test("has each rule's help, and a place as a URI", () => {
    const { tool, results } = sarif({ "my tasks/é#.yaml": task("a", "tags: [Bad]") });
    expect(results).toMatchObject([{ ruleId: "invalid-value", ruleIndex: 0, level: "error" }]);
    expect(results[0].locations[0].physicalLocation).toEqual({
      artifactLocation: { uri: "my%20tasks/%C3%A9%23.yaml" },
      region: { startLine: 5, startColumn: 8, endLine: 5, endColumn: 11 },
    });
    expect(tool.driver.rules[0].help.markdown).toBe(explainRule(ruleById("invalid-value")));
  });

  test("has fingerprints that differ between findings and outlast a move", () => {
    const prints = (text) =>
      sarif({ "a.yaml": text }).results.map((result) => result.partialFingerprints.primaryLocationLineHash);
    const before = prints(task("a", "tags: [Bad, Worse]\nowner: x"));
    expect(new Set(before).size).toBe(3);
    expect(prints(`# moved\n${task("a", "tags: [good, Bad, Worse]\nowner: x")}`)).toEqual(before);
  });

  test("puts a flag's finding on a checked file", () => {
    const [result] = sarif({ "a.yaml": task("a") }, ...ON_CODEX, "-D", "run_limits.max_turns=5").results;
    expect(result.message.text).toMatch(/^On the command line: /);
    expect(result.locations[0].physicalLocation.artifactLocation.uri).toBe("a.yaml");
  });

  test("keeps a task's text from becoming a link or a placeholder", () => {
    const [result] = sarif({ "a.yaml": task("a", '"[a](b) {0}": 1') }).results;
    expect(result.message.text).toContain("\\[a\\](b) {{0}}");
  });
});

describe("the command line", () => {
  test.each([
    [["explian", "unknown-key"], "Did you mean explain?"],
    [["check", "."], "To lint, give only paths."],
    [["--type", "codex", "resolve", "a.yaml"], "Put the command first"],
    [["--stdin-filename", "a.yaml", "b.yaml"], "takes no other paths"],
  ])("%j gets help", (args, hint) => {
    expect(run({}, ...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(hint) });
  });

  test("has examples in its help, and the known releases in its version", () => {
    expect(run({}, "--help")).toMatchObject({ status: 0, stdout: expect.stringContaining("Examples:\n  task-lint ") });
    expect(run({}, "help", "init")).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("Usage: task-lint init"),
    });
    expect(run({}, "--version").stdout).toMatch(/^task-lint [\d.]+ \(coder-eval 0\.8\.2 to [\d.]+\)\n$/);
  });
});

import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { RULES } from "../../server/src/rules/registry.ts";
import { REPOSITORY, taskLint, temporaryFolder } from "../support/command.ts";
import { exampleFiles } from "../support/example.ts";
import { commitAll, edit, git, temporaryRepository } from "../support/git.ts";
import { run, succeed } from "../support/shell.ts";
import { experiment, task } from "../support/tasks.ts";
import { freshCheckout, tool } from "./support.ts";

const ACTION_TEXT = readFileSync(join(REPOSITORY, "action.yml"), "utf8");
const ACTION = parse(ACTION_TEXT);

function validate(schema, name, text) {
  return run(temporaryFolder({ [name]: text }), [tool("bin/check-jsonschema"), ...schema, name]);
}

const validateAction = (text) => validate(["--builtin-schema", "vendor.github-actions"], "action.yml", text);
// One pattern of the schema is not valid in Unicode mode.
const validateSarif = (text) =>
  validate(["--regex-variant", "nonunicode", "--schemafile", tool("sarif-2.1.0-rtm.5.json")], "log.json", text);

/** One step of the action, as the runner starts it. */
function runStep(step, given, env) {
  const fill = (text) =>
    text.replace(/\$\{\{ inputs\.([\w-]+) \}\}/g, (_, name) => given[name] ?? ACTION.inputs[name].default);
  const stepEnv = Object.fromEntries(Object.entries(step.env ?? {}).map(([name, value]) => [name, fill(value)]));
  const cwd = join(env.GITHUB_WORKSPACE, fill(step["working-directory"] ?? "."));
  return run(cwd, ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step.run], { ...env, ...stepEnv });
}

test("action.yml is valid, and no input is spliced into a script", () => {
  expect(validateAction(ACTION_TEXT)).toMatchObject({ status: 0 });
  expect(validateAction(ACTION_TEXT.replace("shell: bash", "")).status).toBe(1);
  for (const step of ACTION.runs.steps) expect(step.run).not.toContain("${{");
});

/** An npm that notes the size of node_modules after each command, since the build then deletes it. */
const MEASURING_NPM = `#!/bin/sh
PATH=\${PATH#*:} npm "$@" && du --summarize --bytes node_modules >> "$0.sizes"
`;

test("the action installs under 25 MB, leaves only dist/, and builds what npm ci does", () => {
  const checkout = freshCheckout(temporaryFolder());
  const bin = temporaryFolder();
  writeFileSync(join(bin, "npm"), MEASURING_NPM, { mode: 0o755 });
  const env = {
    GITHUB_ACTION_PATH: checkout,
    GITHUB_WORKSPACE: temporaryFolder(),
    PATH: `${bin}:${process.env.PATH}`,
    TMPDIR: temporaryFolder(),
    // A workflow may set this for its own project.
    NODE_ENV: "production",
  };
  expect(runStep(ACTION.runs.steps[0], {}, env)).toMatchObject({ status: 0 });

  const sizes = readFileSync(join(bin, "npm.sizes"), "utf8").match(/^\d+/gm);
  expect(sizes.reduce((sum, size) => sum + Number(size), 0)).toBeLessThan(25_000_000);
  expect(readdirSync(env.TMPDIR).filter((name) => name.startsWith("task-lint"))).toEqual([]);
  expect(succeed(checkout, ["git", "status", "--porcelain", "--ignored"])).toBe("!! dist/\n");
  succeed(checkout, ["diff", "--recursive", "--brief", "--exclude=index.*", "dist", join(REPOSITORY, "dist")]);
});

test("the action builds itself, annotates, and writes the summary and SARIF", () => {
  const odd = "$(touch ran); *.yaml";
  const workspace = temporaryFolder({
    "evals/good.yaml": task("good", "owner: x"),
    [`evals/${odd}`]: task("bad", "tags: [Bad]"),
  });
  const env = {
    GITHUB_ACTION_PATH: freshCheckout(temporaryFolder()),
    GITHUB_WORKSPACE: workspace,
    GITHUB_STEP_SUMMARY: join(temporaryFolder(), "summary.md"),
  };
  const [build, check] = ACTION.runs.steps;
  expect(runStep(build, {}, env)).toMatchObject({ status: 0 });

  const failed = runStep(
    check,
    { "working-directory": "evals", paths: `${odd}\n`, "sarif-file": "out/log.sarif" },
    env,
  );
  expect(failed.stdout.match(/^::.*?,/gm)).toEqual([`::error file=evals/${odd},`]);
  expect(failed.status).toBe(1);
  expect(existsSync(join(workspace, "evals/ran"))).toBe(false);
  expect(readFileSync(env.GITHUB_STEP_SUMMARY, "utf8")).toContain("| error | invalid-value | 1 |");
  expect(JSON.parse(readFileSync(join(workspace, "evals/out/log.sarif"), "utf8")).runs[0].results).toHaveLength(1);

  expect(runStep(check, {}, env).status).toBe(1);
  expect(runStep(check, { paths: "evals/good.yaml" }, env).status).toBe(0);
  expect(runStep(check, { paths: "evals/good.yaml", args: " --strict\n\n--type\ncodex" }, env).status).toBe(1);
});

test("in a pull request, the action finds the base of a shallow checkout, and the manual's workflow runs what changed", () => {
  const origin = temporaryRepository({
    ".coder-eval-version": "0.12.16\n",
    "task-lint.yaml": "runs: [{ experiment: experiments/nightly.yaml }]",
    "experiments/nightly.yaml": experiment("defaults: { run_limits: { turn_timeout: 200 } }"),
    "a.yaml": task("a", "owner: x\nrun_limits: { turn_timeout: 100 }"),
    "b c.yaml": task("b"),
  });
  git(origin, "branch", "--move", "trunk");
  git(origin, "switch", "--quiet", "--create", "topic");
  edit(origin, {
    "experiments/nightly.yaml": experiment("defaults: { run_limits: { turn_timeout: 150 } }"),
    "z.yaml": task("z", "owner: x"),
  });
  commitAll(origin);
  git(origin, "switch", "--quiet", "--create", "trial", "trunk");
  git(origin, "merge", "--quiet", "--no-ff", "--no-edit", "topic");
  const checkout = (...options) => {
    const folder = temporaryFolder();
    git(folder, "clone", "--quiet", ...options, `file://${origin}`, ".");
    return folder;
  };
  const temp = temporaryFolder();
  const env = {
    GITHUB_ACTION_PATH: freshCheckout(temporaryFolder()),
    GITHUB_WORKSPACE: checkout("--depth=1"),
    GITHUB_BASE_REF: "trunk",
    GITHUB_REF: "refs/pull/1/merge",
    GITHUB_SHA: git(origin, "rev-parse", "HEAD").trim(),
    GITHUB_STEP_SUMMARY: join(temp, "summary.md"),
    GITHUB_OUTPUT: join(temp, "output"),
    GITHUB_PATH: join(temp, "path"),
    RUNNER_TEMP: temp,
  };
  const [build, check] = ACTION.runs.steps;
  const annotated = (given) =>
    [...runStep(check, given, env).stdout.matchAll(/^::\w+ file=(.*?),/gm)].map(([, file]) => file);
  expect(runStep(build, {}, env)).toMatchObject({ status: 0 });
  expect(annotated({})).toEqual(["z.yaml", "a.yaml"]);
  expect(readFileSync(env.GITHUB_STEP_SUMMARY, "utf8")).toContain("turn_timeout 200 to 150 in b c.yaml under nightly");

  const [, text] = /```yaml\n(# \.github\/workflows.*?)```/s.exec(
    readFileSync(join(REPOSITORY, "docs/adopting.md"), "utf8"),
  );
  expect(validate(["--builtin-schema", "vendor.github-workflows"], "evals.yml", text)).toMatchObject({ status: 0 });
  const [, action, list, , last] = parse(text).jobs.evals.steps;
  env.GITHUB_WORKSPACE = checkout();
  expect(annotated({ since: action.with.since.replace(/\$\{\{ github\.base_ref \}\}/, "trunk") })).toEqual(["z.yaml"]);
  // It shows what coder-eval would be given.
  writeFileSync(join(temp, "uvx"), '#!/bin/sh\nprintf "%s|" "$@"\n', { mode: 0o755 });
  env.PATH = `${temp}:${readFileSync(env.GITHUB_PATH, "utf8").trim()}:${process.env.PATH}`;
  expect(runStep(list, {}, env)).toMatchObject({ status: 0 });
  expect(readFileSync(env.GITHUB_OUTPUT, "utf8")).toBe("any=true\n");
  expect(runStep(last, {}, env).stdout).toBe("coder-eval@0.12.16|run|-e|experiments/nightly.yaml|b c.yaml|z.yaml|");
});

test("SARIF is valid for every rule's example, a policy, a flag, a clean suite and a broken config", () => {
  const examples = RULES.flatMap(({ id, docs }) =>
    Object.entries(exampleFiles(docs.bad)).map(([path, text]) => [`${id}/${path}`, text]),
  );
  const cwd = temporaryFolder({
    ...Object.fromEntries(examples),
    "own é/task-lint.yaml": "policies: [{ id: needs-tags, require: tags, message: Add tags. }]",
    "own é/a.yaml": task("a"),
  });
  const flags = ["--coder-eval", "0.11.2", "--type", "codex", "-D", "run_limits.max_turns=5"];
  const { stdout } = taskLint(["--format", "sarif", ...flags], { cwd });
  const {
    tool: { driver },
    results,
  } = JSON.parse(stdout).runs[0];
  expect(driver.rules.length).toBeGreaterThan(20);
  expect(driver.rules.map(({ id }) => id)).toContain("needs-tags");
  expect(results.some(({ message }) => message.text.startsWith("On the command line"))).toBe(true);
  expect(results.map(({ ruleIndex }) => driver.rules[ruleIndex].id)).toEqual(results.map(({ ruleId }) => ruleId));
  expect(validateSarif(stdout)).toMatchObject({ status: 0 });
  expect(validateSarif(stdout.replace('"level": "error"', '"level": "info"')).status).toBe(1);

  const clean = taskLint(["--format", "sarif"], { cwd: temporaryFolder({ "a.yaml": task("a") }) });
  expect(validateSarif(clean.stdout)).toMatchObject({ status: 0 });
  const stopped = taskLint(["--format", "sarif"], { cwd: temporaryFolder({ "task-lint.yaml": "runs: [" }) });
  expect(validateSarif(stopped.stdout)).toMatchObject({ status: 0 });
});

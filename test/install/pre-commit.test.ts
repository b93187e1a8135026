import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { temporaryFolder } from "../support/command.ts";
import { run, succeed } from "../support/shell.ts";
import { experiment, task } from "../support/tasks.ts";
import { commitAll, freshCheckout, tool } from "./support.ts";

test("pre-commit blocks bad commits and passes good ones", () => {
  const checkout = freshCheckout(temporaryFolder());
  const rev = succeed(checkout, ["git", "rev-parse", "HEAD"]).trim();
  const hooks = (id) => JSON.stringify({ repos: [{ repo: checkout, rev, hooks: [{ id }] }] });
  const many = Array.from({ length: 40 }, (_, index) => [`tasks/t${index}.yaml`, task(`t${index}`)]);
  const suite = temporaryFolder({
    ".pre-commit-config.yaml": hooks("task-lint"),
    ".coder-eval-version": "0.11.2\n",
    "task-lint.yaml": "exclude: [drafts]\nruns: [{ experiment: e.yaml, harnesses: [codex], model-from-cli: true }]\n",
    "e.yaml": experiment(),
    "drafts/x.yaml": task("x"),
    "tasks/rows.jsonl": '{"id": "one"}\n',
    "tasks/with rows.yaml": task("rows", "dataset: { paths: [rows.jsonl] }\nagent: { type: codex }"),
    ...Object.fromEntries(many),
  });
  commitAll(suite);
  const env = { PRE_COMMIT_HOME: temporaryFolder() };
  succeed(suite, [tool("bin/pre-commit"), "install", "--install-hooks"], env);

  /** Null deletes a file. What is blocked is undone. */
  const commit = (changes) => {
    for (const [path, text] of Object.entries(changes)) {
      if (text === null) rmSync(join(suite, path));
      else writeFileSync(join(suite, path), text);
    }
    succeed(suite, ["git", "add", "--all"]);
    const result = run(suite, ["git", "commit", "--message", "Change"], env);
    succeed(suite, ["git", "reset", "--hard"]);
    return result;
  };
  const expectBlocked = (changes, rule) => {
    const { status, output } = commit(changes);
    expect(output.match(/error\[[\w-]+\]/g), output).toEqual([`error[${rule}]`]);
    expect(status).toBe(1);
  };
  const expectPassed = (changes) =>
    expect(commit(changes)).toMatchObject({ status: 0, output: expect.stringContaining("Passed") });

  expectBlocked({ "tasks/new.yaml": task("new", "tags: [Bad]") }, "invalid-value");
  expectPassed({ "tasks/new.yaml": task("new"), "drafts/x.yaml": task("x", "tags: [Bad]") });
  expectBlocked({ "tasks/copy.yaml": task("t7") }, "duplicate-task-id");
  expectPassed({ "tasks/t7.yaml": null, "tasks/renamed.yaml": task("t7") });
  expectBlocked({ "tasks/rows.jsonl": "{broken\n" }, "invalid-dataset");
  const touched = Object.fromEntries(many.slice(10).map(([path, text]) => [path, `${text}# touched\n`]));
  expectBlocked(
    { ...touched, "e.yaml": experiment("defaults: { agent: { disallowed_tools: [Bash] } }") },
    "tool-policy-ignored",
  );
  expectPassed({ "tasks/new.yaml": task("new", "run_limits: { max_turns: 50 }") });
  expectBlocked({ ".coder-eval-version": "0.9.0\n" }, "max-turns-ignored");

  expectPassed({ ".pre-commit-config.yaml": hooks("task-lint-all") });
  expectBlocked({ "tasks/rows.jsonl": null }, "missing-path");
});

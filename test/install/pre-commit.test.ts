import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { REPOSITORY, temporaryFolder } from "../support/command.ts";
import { run, succeed } from "../support/shell.ts";
import { experiment, task } from "../support/tasks.ts";
import { commitAll, freshCheckout, tool, withNpm, withoutNode } from "./support.ts";

const [, DOCUMENTED_CONFIG] = /```yaml\n(# \.pre-commit-config.*?)```/s.exec(
  readFileSync(join(REPOSITORY, "docs/adopting.md"), "utf8"),
);

/** A repository with these files, whose user has installed the hook `id` as the manual says. */
function hookedSuite(id, user, files = {}) {
  const checkout = freshCheckout(temporaryFolder());
  const rev = succeed(checkout, ["git", "rev-parse", "HEAD"]).trim();
  const hooks = (hook) =>
    DOCUMENTED_CONFIG.replace("URL", checkout).replace("COMMIT", rev).replace("id: task-lint", `id: ${hook}`);
  const suite = temporaryFolder({ ".pre-commit-config.yaml": hooks(id), ...files });
  const env = { ...user.env, PRE_COMMIT_HOME: temporaryFolder() };
  commitAll(suite);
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
  return { hooks, expectBlocked, expectPassed };
}

test.each([
  ["npm 11", "", () => withNpm(11)],
  ["no Node", "-python", withoutNode],
])("with %s, both hooks block a bad commit and pass a good one", (_, suffix, user) => {
  const { hooks, expectBlocked, expectPassed } = hookedSuite(`task-lint${suffix}`, user());
  expectBlocked({ "a.yaml": task("a", "tags: [Bad]") }, "invalid-value");
  expectPassed({ "a.yaml": task("a", "dataset: { paths: [rows.jsonl] }"), "rows.jsonl": '{"id": "one"}\n' });
  expectPassed({ ".pre-commit-config.yaml": hooks(`task-lint-all${suffix}`) });
  expectBlocked({ "rows.jsonl": null }, "missing-path");
});

test("with npm 12, the hook checks what each kind of change bears on", () => {
  const many = Array.from({ length: 40 }, (_, index) => [`tasks/t${index}.yaml`, task(`t${index}`)]);
  const { hooks, expectBlocked, expectPassed } = hookedSuite("task-lint", withNpm(12), {
    ".coder-eval-version": "0.11.2\n",
    "task-lint.yaml": "exclude: [drafts]\nruns: [{ experiment: e.yaml, harnesses: [codex], model-from-cli: true }]\n",
    "e.yaml": experiment(),
    "drafts/x.yaml": task("x"),
    "tasks/rows.jsonl": '{"id": "one"}\n',
    "tasks/with rows.yaml": task("rows", "dataset: { paths: [rows.jsonl] }\nagent: { type: codex }"),
    ...Object.fromEntries(many),
  });

  expectBlocked({ "tasks/new.yaml": task("new", "tags: [Bad]") }, "invalid-value");
  expectPassed({ "tasks/new.yaml": task("new"), "drafts/x.yaml": task("x", "tags: [Bad]") });
  expectBlocked({ "tasks/copy.yaml": task("t7") }, "duplicate-task-id");
  expectPassed({ "tasks/t7.yaml": null, "tasks/renamed.yaml": task("t7") });
  expectBlocked({ "tasks/rows.jsonl": "{broken\n" }, "invalid-dataset");
  const checking = task("script").replace(
    "file_exists, description: d, path: a",
    "run_command, description: d, command: python3 $TASK_DIR/check.py",
  );
  expectPassed({ "tasks/script.yaml": checking, "tasks/check.py": "import _shared\n", "tasks/_shared.py": "" });
  expectBlocked({ "tasks/_shared.py": "import _gone\n" }, "import-missing");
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

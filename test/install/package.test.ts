import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { REPOSITORY, temporaryFolder } from "../support/command.ts";
import { succeed } from "../support/shell.ts";
import { expectToLintExamples, folderWithExamples } from "../support/working-command.ts";
import { freshCheckout } from "./support.ts";

const CONSUMER = `
import { type Finding, lint, resolve } from "task-lint";
const findings: readonly Finding[] = lint(["examples"], { types: ["codex"] }).findings;
const harness: string | undefined = resolve("examples/tasks/rename-settings.yaml", { types: ["codex"] }).runs[0]?.harness;
// @ts-expect-error: the declarations are real ones
const wrong: number = findings[0]?.severity;
console.log(findings.length > 0, harness);
`;

test("the tarball of a fresh checkout gives the command, the typed library and the licences", () => {
  const checkout = freshCheckout(temporaryFolder());
  const tarball = join(checkout, succeed(checkout, ["npm", "pack"]).trim());
  const app = folderWithExamples({ "package.json": "{}" });
  succeed(app, ["npm", "install", tarball]);
  expectToLintExamples([join(app, "node_modules/.bin/task-lint")]);
  expect(readdirSync(join(app, "node_modules")).filter((name) => !name.startsWith("."))).toEqual(["task-lint"]);
  for (const name of ["use.mts", "use.cts"]) writeFileSync(join(app, name), CONSUMER);
  succeed(app, [join(REPOSITORY, "node_modules/.bin/tsc"), "--strict", "--module", "node16", "use.mts", "use.cts"]);
  for (const name of ["use.mjs", "use.cjs"]) expect(succeed(app, ["node", name])).toBe("true codex\n");

  const notices = readFileSync(join(app, "node_modules/task-lint/dist/program.licenses.txt"), "utf8");
  for (const name of ["yaml", "zod", "commander", "unbash"])
    expect(notices).toMatch(new RegExp(`== ${name} [^=]+==[^=]+Copyright`));
});

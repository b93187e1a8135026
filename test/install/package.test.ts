import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { REPOSITORY, temporaryFolder } from "../support/command.ts";
import { succeed } from "../support/shell.ts";
import { expectToLintExamples } from "../support/working-command.ts";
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
  const prefix = temporaryFolder();
  succeed(prefix, ["npm", "install", "--global", "--prefix", prefix, tarball]);
  expectToLintExamples([join(prefix, "bin/task-lint")]);

  const app = temporaryFolder({ "package.json": "{}" });
  cpSync(join(REPOSITORY, "examples"), join(app, "examples"), { recursive: true });
  succeed(app, ["npm", "install", tarball]);
  expect(readdirSync(join(app, "node_modules")).filter((name) => !name.startsWith("."))).toEqual(["task-lint"]);
  for (const name of ["use.mts", "use.cts"]) writeFileSync(join(app, name), CONSUMER);
  succeed(app, [join(REPOSITORY, "node_modules/.bin/tsc"), "--strict", "--module", "node16", "use.mts", "use.cts"]);
  for (const name of ["use.mjs", "use.cjs"]) expect(succeed(app, ["node", name])).toBe("true codex\n");

  const notices = readFileSync(join(app, "node_modules/task-lint/dist/program.licenses.txt"), "utf8");
  for (const name of ["yaml", "zod", "commander", "unbash"])
    expect(notices).toMatch(new RegExp(`== ${name} [^=]+==[^=]+Copyright`));
});

test("a git URL gives the command", () => {
  const url = `git+${pathToFileURL(freshCheckout(temporaryFolder()))}`;
  const prefix = temporaryFolder();
  succeed(prefix, ["npm", "install", "--global", "--install-links", "--prefix", prefix, url]);
  expectToLintExamples([join(prefix, "bin/task-lint")]);
});

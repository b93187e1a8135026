// Finds the install commands that the manual gives, and runs them as they are written.
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { REPOSITORY, temporaryFolder } from "../support/command.ts";
import { succeed } from "../support/shell.ts";
import { freshCheckout } from "./support.ts";

const PAGES = ["README.md", ...readdirSync(join(REPOSITORY, "docs")).map((name) => `docs/${name}`)];

/** The lines of the manual's `sh` blocks that match, each once and without its comment. */
export function documentedCommands(pattern) {
  const commands = PAGES.filter((page) => page.endsWith(".md"))
    .flatMap((page) => [...readFileSync(join(REPOSITORY, page), "utf8").matchAll(/^```sh\n(.*?)^```/gms)])
    .flatMap(([, block]) => block.split("\n"))
    .map((line) => line.replace(/\s+#\s.*/, ""))
    .filter((line) => pattern.test(line));
  if (commands.length === 0) throw new Error(`The manual has no command like ${pattern}.`);
  return [...new Set(commands)];
}

/** The command with the URL of a fresh clone filled in, as words to which arguments can be added. */
export function asWords(command, clone) {
  return ["bash", "-c", `${command.replace("git+URL", `git+${pathToFileURL(clone)}`)} "$@"`, "bash"];
}

/**
 * Runs a command with a URL in an empty project, which it returns, and any other in a fresh clone. The clone is then
 * deleted, since an install has to stand without it.
 */
export function install(command, env) {
  const clone = freshCheckout(temporaryFolder());
  const project = temporaryFolder({ "package.json": "{}" });
  succeed(command.includes("git+URL") ? project : clone, asWords(command, clone), env);
  rmSync(clone, { recursive: true });
  return project;
}

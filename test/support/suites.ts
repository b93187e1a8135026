import { cpSync, existsSync } from "node:fs";
import { temporaryFolder } from "./command.ts";

function folderFrom(variable, what) {
  const folder = process.env[variable];
  if (!folder || !existsSync(folder)) throw new Error(`Set ${variable} to ${what}. See docs/development.md.`);
  return folder;
}

/** The unpacked corpus with its task-lint.yaml. Read it only. */
export const corpus = () => folderFrom("TASK_LINT_CORPUS", "the folder of the unpacked corpus");

/** coder-eval's unpacked source package. Read it only. */
export const sourcePackage = () => folderFrom("TASK_LINT_SOURCE_PACKAGE", "the folder of coder-eval's source package");

export function copyOfCorpus() {
  const folder = temporaryFolder();
  cpSync(corpus(), folder, { recursive: true });
  return folder;
}

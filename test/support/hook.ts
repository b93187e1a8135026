import { readFileSync } from "node:fs";
import { CLI, REPOSITORY } from "./command.ts";

/** The files of the Claude Code hook in docs/agents.md, by path, and a `task-lint` for its PATH. */
export function hookFiles() {
  const page = readFileSync(`${REPOSITORY}/docs/agents.md`, "utf8");
  const files = [...page.matchAll(/^`(\.claude\/\S+)`:\n\n```\w+\n(.*?)```/gms)].map(([, path, text]) => [path, text]);
  return { ...Object.fromEntries(files), "bin/task-lint": `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n` };
}

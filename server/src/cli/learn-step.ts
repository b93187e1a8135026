// The work of `learn`, apart from its command so that no other command loads it.
import { absolutePath, dirname, foldersAbove, isWithin } from "../base/absolute-path.ts";
import { attempt, UsageError } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import { countOf, listOf } from "../base/words.ts";
import script from "../features/learn/describe.py";
import { type Description, learnFrom } from "../features/learn/learn.ts";
import { pinHere } from "../features/pin-here.ts";
import { openWorkspace } from "../lint/lint.ts";
import { disk, hereWith } from "../node/disk.ts";
import { askCoderEval, pythonNamed, pythonsAround } from "../node/python.ts";
import { writeWhole } from "../node/write-whole.ts";
import { projectAt, releaseFileAt, repositoryAt } from "../project/governing.ts";
import { formatReleaseFile, parseReleaseFile, RELEASE_FILE } from "../project/release-file.ts";
import type { Workspace } from "../project/workspace.ts";
import { note } from "./fix-report.ts";
import { inert, print, relativePath } from "./terminal.ts";

export function runLearn(givenPython: string | undefined, config: string | undefined): void {
  const workspace = openWorkspace(disk, hereWith({ config }));
  const { cwd } = workspace.options;
  const { root } = projectAt(workspace, cwd);
  const file = (root ? undefined : releaseFileAt(workspace, cwd)) ?? absolutePath(root ?? cwd, RELEASE_FILE);
  // A link in a checkout could lead to any of the user's files.
  if (disk.list(dirname(file)).some(({ name, isLink }) => name === RELEASE_FILE && isLink))
    throw new UsageError(`${file} is a link, and learn does not write through one.`);

  const pythons = givenPython ? [pythonNamed(givenPython)] : pythonsAround(foldersToSearch(workspace, file));
  const { python, answer } = askCoderEval(pythons, script);
  const description = attempt(() => JSON.parse(answer) as Description);
  if (!description?.fields) throw new UsageError(`${python} does not answer as Python would.`);
  const learned = learnFrom(description);
  const text = formatReleaseFile(learned);
  // Every other command would stop at a file that cannot be read back.
  if (text.length > LIMITS.yamlBytes || !attempt(() => parseReleaseFile(text, file)))
    throw new UsageError(`The fields of coder-eval ${learned.version} are past what this task-lint can store.`);
  const before = disk.read(file, LIMITS.fileBytes).text;
  if (before !== text) writeWhole([{ file, before, after: text }]);

  const differences = Object.keys(learned.fields).length + (learned.packagedDefault ? 1 : 0);
  const plugins = learned.plugins.length > 0 ? ` Plugins add ${listOf(learned.plugins)}.` : "";
  const lines = [
    `coder-eval ${learned.version} (${python}) has ${countOf(differences, "difference")} from ${learned.base}.${plugins}`,
    before === text ? `${relativePath(file)} is up to date.` : `Wrote ${relativePath(file)}. Commit it.`,
  ];
  print(`${lines.map(inert).join("\n")}\n`);
  for (const complaint of description.complaints) note(`warning: ${complaint}`);
  const pin = attempt(() => pinHere(openWorkspace(disk, workspace.options)));
  if (pin?.file && pin.releaseFile?.applies === false)
    note(`warning: ${pin.file} pins ${pin.version}, so the file is not used until ${learned.version} is pinned.`);
}

/** The working folder and those above it in the project, and that of the pin, which may lie below. */
function foldersToSearch(workspace: Workspace, file: string): string[] {
  const { cwd } = workspace.options;
  const top = repositoryAt(workspace, cwd) ?? dirname(file);
  const above = [...foldersAbove(cwd)].filter((folder) => isWithin(top, folder));
  // The file that is about to be replaced may be damaged.
  const pinFile = attempt(() => pinHere(workspace).file);
  return [cwd, ...(pinFile ? [dirname(pinFile)] : []), dirname(file), ...above];
}

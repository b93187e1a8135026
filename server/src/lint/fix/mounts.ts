// What the whole suite has to say about a mount that a fix would add.

import { basename } from "pathe";
import { absolutePath, dirname, isWithin } from "../../base/absolute-path.ts";
import { groupBy } from "../../base/collections.ts";
import { LIMITS } from "../../base/limits.ts";
import { query } from "../../base/query.ts";
import { glanceAt } from "../../project/files/glance.ts";
import { isYamlFile, yamlFilesIn } from "../../project/files/suite-files.ts";
import { assumedRootAt } from "../../project/governing.ts";
import type { Workspace } from "../../project/workspace.ts";
import { nodeAt, toPlain } from "../../yaml/nodes.ts";
import { parseYaml } from "../../yaml/parse.ts";

/** The way that nearly every task writes its reference, which needs no parse. */
const SIMPLE_REFERENCE = /^reference:\r?\n +(?:file|directory): +([\w./-]+)\r?\n(?!\s* \S)/m;

/** Whether the agent would find a task file or a reference, of any task of the suite, at or under a path. */
export function showsAnswer(workspace: Workspace, source: string, task: string): boolean {
  const root = assumedRootAt(workspace, dirname(task));
  const overlaps = (reference: string): boolean => isWithin(source, reference) || isWithin(reference, source);
  return (
    referencesOf(workspace, task).some(overlaps) ||
    referencesIn(workspace, root).some(overlaps) ||
    holdsAnswer(workspace, source, root)
  );
}

/** All files count, also those that the config or git leaves out of the suite. */
const holdsAnswer = query("holds an answer", (workspace: Workspace, path: string, root: string): boolean => {
  const { reader } = workspace;
  if (reader.kind(path) === "folder")
    return reader.list(path).some(({ name, isLink }) => !isLink && holdsAnswer(workspace, `${path}/${name}`, root));
  if (isYamlFile(path) && glanceAt(workspace, path).taskId !== undefined) return true;
  const textOf = (file: string): string | undefined => reader.read(file, LIMITS.fileBytes).text;
  return (loneReferencesIn(workspace, root).get(basename(path)) ?? []).some((copy) => textOf(copy) === textOf(path));
});

/** The files that are a whole reference, by name. A migration makes such a copy and leaves the original, which is as telling. */
const loneReferencesIn = query("lone references", (workspace: Workspace, root: string) => {
  const files = referencesIn(workspace, root).flatMap((folder) => {
    const [first, second] = workspace.reader.list(folder);
    return first && !second ? `${folder}/${first.name}` : [];
  });
  return groupBy(files, (file) => basename(file));
});

const referencesIn = query("references in", (workspace: Workspace, root: string) =>
  yamlFilesIn(workspace, root).flatMap((file) => referencesOf(workspace, file)),
);

const referencesOf = query(
  "references of",
  ({ reader }, file: string): string[] => {
    const text = reader.skim(file);
    if (!/\breference["']?\s*:/.test(text)) return [];
    const parsed = (): unknown[] => {
      const { root } = parseYaml(reader.read(file, LIMITS.yamlBytes).text ?? "");
      return ["file", "directory"].map((key) => toPlain(nodeAt(root, ["reference", key])));
    };
    return (SIMPLE_REFERENCE.exec(text)?.slice(1) ?? parsed()).flatMap((path) =>
      typeof path === "string" ? reader.realPath(absolutePath(dirname(file), path)) : [],
    );
  },
  { fingerprint: (paths) => paths.join("\n") },
);

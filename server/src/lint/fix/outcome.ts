import { basename } from "pathe";
import { dirname } from "../../base/absolute-path.ts";
import { groupBy } from "../../base/collections.ts";
import { describeFailure } from "../../base/file-reader.ts";
import { LIMITS } from "../../base/limits.ts";
import { LineIndex } from "../../base/text.ts";
import { experiment } from "../../framework/fields/experiment.ts";
import { task } from "../../framework/fields/task.ts";
import { historyOf } from "../../framework/schema/shapes.ts";
import { isRealFile } from "../../project/location.ts";
import type { Workspace } from "../../project/workspace.ts";
import type { Fix, Operation } from "../../rules/fix.ts";
import { editYaml } from "../../yaml/edit.ts";
import { type Change, EditRefused } from "../../yaml/edit-data.ts";
import { applySplices } from "../../yaml/edit-layout.ts";
import { isStillNamed } from "./mentions.ts";
import { unignore } from "./unignore.ts";

export interface FileMove {
  readonly from: string;
  readonly to: string;
}

/** The files as a fix would leave them. */
export interface Outcome {
  readonly texts: ReadonlyMap<string, string>;
  readonly moves: readonly FileMove[];
}

/**
 * `original` is the workspace before any fix. The search for a moved file's users is remembered there.
 * @throws EditRefused
 */
export function outcomeOf(workspace: Workspace, { operations }: Fix, original: Workspace): Outcome {
  const texts = new Map<string, string>();
  const moves: FileMove[] = [];
  const claim = (path: string): string => {
    if (workspace.reader.kind(path)) throw new EditRefused(`${path} exists already`);
    return path;
  };
  for (const [file, own] of groupBy(operations, ({ file }) => file)) {
    const [first] = own;
    if (!isRealFile(file)) throw new EditRefused("the value is not set in a file");
    if (first.op === "create-file") texts.set(claim(file), first.text);
    else if (first.op !== "move-file") texts.set(file, edited(workspace, file, own));
    else if (workspace.reader.kind(file) === "file") moves.push({ from: file, to: claim(first.to) });
    else throw new EditRefused(`${file} is not a file`);
  }
  const { reader } = workspace;
  const isLink = (file: string): boolean =>
    reader.list(dirname(file)).some((entry) => entry.isLink && entry.name === basename(file));
  const copies = moves.filter(({ from }) => isLink(from) || isStillNamed(original, from, texts));
  for (const { from, to } of copies) texts.set(to, textOf(workspace, from));
  return { texts, moves: moves.filter((move) => !copies.includes(move)) };
}

function textOf({ reader }: Workspace, file: string): string {
  const content = reader.read(file, LIMITS.yamlBytes);
  if (content.failure) throw new EditRefused(`${file} ${describeFailure(content.failure, LIMITS.yamlBytes)}`);
  if (!content.isUtf8) throw new EditRefused(`${file} is not UTF-8`);
  return content.text;
}

function edited(workspace: Workspace, file: string, operations: readonly Operation[]): string {
  const before = textOf(workspace, file);
  const lines = new LineIndex(before);
  const splices = operations.flatMap((operation) => {
    if (!("start" in operation)) return [];
    const start = lines.offset(operation.start);
    if (operation.op === "unignore") return unignore(before, start, operation.rules);
    return { start, end: lines.offset(operation.end), text: operation.text };
  });
  const text = applySplices(before, splices);
  const changes = operations.filter((operation): operation is Change & Operation => "path" in operation);
  if (changes.length === 0) return text;
  if (workspace.projectOf(file).configFile === file) return editYaml(text, changes, { dialect: "yaml-1.2" });
  const isScratch = (key: string | number): boolean =>
    !changes.some(({ path }) => path[0] === key) &&
    [task, experiment].every((model) => historyOf(model, String(key)).length === 0);
  return editYaml(text, changes, { isScratch });
}

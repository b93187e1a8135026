import { groupBy } from "../../base/collections.ts";
import { LIMITS } from "../../base/limits.ts";
import { LineIndex } from "../../base/text.ts";
import { task } from "../../framework/fields/task.ts";
import { historyOf } from "../../framework/schema/shapes.ts";
import { isRealFile } from "../../project/location.ts";
import type { Workspace } from "../../project/workspace.ts";
import type { Fix, Operation } from "../../rules/fix.ts";
import { editYaml } from "../../yaml/edit.ts";
import { type Change, EditRefused } from "../../yaml/edit-data.ts";
import { applySplices } from "../../yaml/edit-layout.ts";

export interface FileMove {
  readonly from: string;
  readonly to: string;
}

/** The files as a fix would leave them. */
export interface Outcome {
  readonly texts: ReadonlyMap<string, string>;
  readonly moves: readonly FileMove[];
}

const EXPERIMENT_KEYS = /^(?:experiment_id|description|defaults|variants)$/;

/** @throws EditRefused */
export function outcomeOf(workspace: Workspace, { operations }: Fix): Outcome {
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
  return { texts, moves };
}

function edited(workspace: Workspace, file: string, operations: readonly Operation[]): string {
  const content = workspace.reader.read(file, LIMITS.yamlBytes);
  if (content.failure) throw new EditRefused("the file cannot be read");
  if (!content.isUtf8) throw new EditRefused("the file is not UTF-8");
  const lines = new LineIndex(content.text);
  const splices = operations
    .filter((operation) => operation.op === "replace-text")
    .map(({ start, end, text }) => ({ start: lines.offset(start), end: lines.offset(end), text }));
  const text = applySplices(content.text, splices);
  const changes = operations.filter((operation): operation is Change & Operation => "path" in operation);
  if (changes.length === 0) return text;
  if (workspace.projectOf(file).configFile === file) return editYaml(text, changes, { dialect: "yaml-1.2" });
  const isScratch = (key: string | number): boolean =>
    !changes.some(({ path }) => path[0] === key) &&
    !EXPERIMENT_KEYS.test(String(key)) &&
    historyOf(task, String(key)).length === 0;
  return editYaml(text, changes, { isScratch });
}

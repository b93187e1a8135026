import { dirname } from "../../base/absolute-path.ts";
import { groupBy } from "../../base/collections.ts";
import { describeFailure, type FileReader } from "../../base/file-reader.ts";
import { LIMITS } from "../../base/limits.ts";
import { LineIndex } from "../../base/text.ts";
import { historyOf } from "../../framework/schema/shapes.ts";
import { projectOf } from "../../project/governing.ts";
import { isRealFile } from "../../project/location.ts";
import { frameworkAt } from "../../project/shared-layers.ts";
import type { Workspace } from "../../project/workspace.ts";
import type { Fix, Operation } from "../../rules/fix.ts";
import { editYaml } from "../../yaml/edit.ts";
import { type Change, EditRefused } from "../../yaml/edit-data.ts";
import { applySplices } from "../../yaml/edit-layout.ts";
import { unignore } from "./unignore.ts";

/** A file as a fix would leave it. */
export interface Outcome {
  readonly text: string;
  /** The file whose bytes and mode a new one gets. Unless that is UTF-8, `text` only approximates it. */
  readonly copyOf?: { readonly file: string; readonly isUtf8: boolean };
}

/**
 * What a fix makes of each file that it touches.
 * @throws EditRefused
 */
export function outcomesOf(workspace: Workspace, { operations }: Fix): Map<string, Outcome> {
  const byFile = [...groupBy(operations, ({ file }) => file)];
  return new Map(byFile.map(([file, own]) => [file, outcomeOf(workspace, file, own)]));
}

function outcomeOf(workspace: Workspace, file: string, operations: readonly [Operation, ...Operation[]]): Outcome {
  const { reader } = workspace;
  const [first] = operations;
  if (!isRealFile(file)) throw new EditRefused("the value is not set in a file");
  if (first.op !== "create-file" && first.op !== "copy-file") return { text: edited(workspace, file, operations) };
  if (reader.kind(file)) throw new EditRefused(`${file} exists already`);
  if (first.op === "create-file") return { text: first.text };
  const { text, isUtf8 } = contentOf(reader, first.from, LIMITS.fileBytes);
  return { text, copyOf: { file: reader.realPath(first.from), isUtf8 } };
}

function contentOf(reader: FileReader, file: string, maxBytes: number): { text: string; isUtf8: boolean } {
  const content = reader.read(file, maxBytes);
  if (content.failure) throw new EditRefused(`${file} ${describeFailure(content.failure, maxBytes)}`);
  return content;
}

function edited(workspace: Workspace, file: string, operations: readonly Operation[]): string {
  const { text: before, isUtf8 } = contentOf(workspace.reader, file, LIMITS.yamlBytes);
  if (!isUtf8) throw new EditRefused(`${file} is not UTF-8`);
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
  if (projectOf(workspace, file).configFile === file) return editYaml(text, changes, { dialect: "yaml-1.2" });
  const ownKeys = projectOf(workspace, file).config.get("own-keys").value ?? [];
  const { models, hasUnknownFields } = frameworkAt(workspace, dirname(file));
  const isScratch = (key: string | number): boolean =>
    !hasUnknownFields &&
    !ownKeys.includes(String(key)) &&
    !changes.some(({ path }) => path[0] === key) &&
    [models.task, models.experiment].every((model) => historyOf(model, String(key)).length === 0);
  return editYaml(text, changes, { isScratch });
}

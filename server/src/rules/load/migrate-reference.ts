import { basename, join, relative } from "pathe";
import { dirname } from "../../base/absolute-path.ts";
import type { FileReader } from "../../base/file-reader.ts";
import { LIMITS } from "../../base/limits.ts";
import type { CriterionOf } from "../../framework/fields/criteria.ts";
import type { Origin } from "../../framework/origin.ts";
import type { Setting } from "../../framework/setting.ts";
import type { Subject } from "../../project/subject.ts";
import { toPlain } from "../../yaml/nodes.ts";
import { type Fix, type Operation, remove, rename, safe, set, unsafe } from "../fix.ts";
import type { RefusalInput } from "../scopes.ts";

/** For `reference.file` and `reference.code`. Judges see all of `directory`, so the reference gets a folder to itself. */
export function migrateReference({ refusal: { at } }: RefusalInput, subject: Subject): Fix[] {
  const value = toPlain(at.node);
  if (value === null) return [safe(`Remove ${at.key}`, remove(at))];
  if (typeof value !== "string" || at.parent?.child("directory").node) return [];
  const { reader } = subject.framework;
  const taskFolder = dirname(subject.source.path);
  if (at.key === "code") {
    const [extension = ".txt"] = /\.\w+$/.exec(comparisonsOf(subject)[0]?.get("agent_file").value ?? "") ?? [];
    const file = placeFor(`solution${extension}`, value, taskFolder, reader);
    return [
      inFolder(`Put the code in ${relative(taskFolder, file)}`, at, subject, file, {
        op: "create-file",
        file,
        text: value,
      }),
    ];
  }
  const from = join(taskFolder, value);
  const { text } = reader.read(from, LIMITS.fileBytes);
  if (text === undefined) return [];
  const file = placeFor(basename(from), text, taskFolder, reader);
  return [
    inFolder(`Copy ${basename(from)} into a folder of its own`, at, subject, file, { op: "copy-file", file, from }),
  ];
}

function inFolder(title: string, at: Origin, subject: Subject, file: string, transfer: Operation): Fix {
  const unnamed = comparisonsOf(subject)
    .map((criterion) => criterion.get("reference_file"))
    .filter(({ isWritten }) => !isWritten);
  return unsafe(
    title,
    set(at, relative(dirname(subject.source.path), dirname(file))),
    rename(at, "directory"),
    ...unnamed.map((name) => set(name, basename(file))),
    ...(subject.framework.reader.kind(file) ? [] : [transfer]),
  );
}

/** In a new folder, or in the one that another task has made for the same reference. */
function placeFor(name: string, text: string, parent: string, reader: FileReader): string {
  for (let count = 1; ; count++) {
    const folder = join(parent, count === 1 ? "reference" : `reference-${count}`);
    const file = `${folder}/${name}`;
    if (reader.kind(folder) !== "file" && reader.list(folder).length === 0) return file;
    if (reader.list(folder).length === 1 && reader.read(file, LIMITS.fileBytes).text === text) return file;
  }
}

function comparisonsOf(subject: Subject): Setting<CriterionOf<"reference_comparison">>[] {
  const criteria = subject.role === "task" ? subject.task.written.get("success_criteria").items() : [];
  return criteria.flatMap((criterion) => criterion.as("reference_comparison") ?? []);
}

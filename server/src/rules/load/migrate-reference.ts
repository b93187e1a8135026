import { basename, relative } from "pathe";
import { absolutePath, dirname, isWithin } from "../../base/absolute-path.ts";
import type { FileReader } from "../../base/file-reader.ts";
import { LIMITS } from "../../base/limits.ts";
import type { CriterionOf } from "../../framework/fields/criteria.ts";
import type { Origin } from "../../framework/origin.ts";
import type { Setting } from "../../framework/setting.ts";
import type { Subject } from "../../project/subject.ts";
import { toPlain } from "../../yaml/nodes.ts";
import { type Fix, type Operation, rename, set, unsafe } from "../fix.ts";
import type { RefusalInput } from "../scopes.ts";
import { retire } from "./retire.ts";

/** What goes into the new folder. */
interface Reference {
  readonly name: string;
  readonly text: string;
  /** The file that it is a copy of. Unset for inline code. */
  readonly original?: string;
}

/** For `reference.file` and `reference.code`. Judges see all of `directory`, so the reference gets a folder to itself. */
export function migrateReference({ refusal: { at } }: RefusalInput, subject: Subject): Fix[] {
  if (toPlain(at.node) === null) return [retire(at)];
  const reference = at.parent?.child("directory").node ? undefined : referenceAt(at, subject);
  if (!reference) return [];
  const { reader } = subject.framework;
  const { path } = subject.source;
  const stem = basename(path).replace(/\.\w+$/, "");
  const [first, ...fallbacks] = ["reference", `${stem}-reference`, `${stem}-expected`]
    .map((name) => absolutePath(dirname(path), name))
    .filter((folder) => isFreeFor(reference, folder, reader) && !templateFolders(subject).includes(folder))
    .map((folder) => fixInto(folder, reference, at, subject));
  if (!first) return [];
  const isStaged = templateFolders(subject).some((folder) => isWithin(folder, reader.realPath(dirname(path))));
  const needsChoice = isStaged
    ? "a template stages the task's folder, so the agent could read the new file"
    : undefined;
  return [{ ...first, fallbacks, needsChoice }];
}

function referenceAt(at: Origin, subject: Subject): Reference | undefined {
  const value = toPlain(at.node);
  if (typeof value !== "string") return undefined;
  if (at.key === "code") {
    const [extension = ".txt"] = /\.\w+$/.exec(comparisonsOf(subject)[0]?.get("agent_file").value ?? "") ?? [];
    return { name: `solution${extension}`, text: value };
  }
  const original = absolutePath(dirname(subject.source.path), value);
  const { text } = subject.framework.reader.read(original, LIMITS.fileBytes);
  return text === undefined ? undefined : { name: basename(original), text, original };
}

/** A folder that is not there yet, or one that another task or an interrupted run has made for the same reference. */
function isFreeFor({ name, text }: Reference, folder: string, reader: FileReader): boolean {
  if (reader.list(dirname(folder)).some((entry) => entry.isLink && entry.name === basename(folder))) return false;
  const entries = reader.list(folder);
  if (entries.length === 0) return (reader.kind(folder) ?? "folder") === "folder";
  return entries.length === 1 && reader.read(`${folder}/${name}`, LIMITS.fileBytes).text === text;
}

function fixInto(folder: string, { name, text, original }: Reference, at: Origin, subject: Subject): Fix {
  const file = `${folder}/${name}`;
  const written = relative(dirname(subject.source.path), folder);
  const unnamed = comparisonsOf(subject)
    .map((criterion) => criterion.get("reference_file"))
    .filter(({ isWritten }) => !isWritten);
  const creation: Operation = original ? { op: "copy-file", file, from: original } : { op: "create-file", file, text };
  return unsafe(
    original ? `Copy ${name} into a folder of its own` : "Put the code in a folder of its own",
    set(at, written),
    rename(at, "directory"),
    ...unnamed.map((setting) => set(setting, name)),
    ...(subject.framework.reader.kind(file) ? [] : [creation]),
  );
}

function comparisonsOf(subject: Subject): Setting<CriterionOf<"reference_comparison">>[] {
  const criteria = subject.role === "task" ? subject.task.written.get("success_criteria").items() : [];
  return criteria.flatMap((criterion) => criterion.as("reference_comparison") ?? []);
}

function templateFolders({ plans }: Subject): string[] {
  return plans
    .flatMap(({ config }) => config.get("sandbox").get("template_sources").items())
    .flatMap((source) => source.as("template_dir")?.get("path").value ?? []);
}

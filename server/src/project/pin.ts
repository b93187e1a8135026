// Finds which release of coder-eval a folder uses. The readers of each kind of file are in pin/.

import { basename } from "pathe";
import { absolutePath, dirname } from "../base/absolute-path.ts";
import { unique } from "../base/collections.ts";
import { FileError, messageOf } from "../base/errors.ts";
import { describeFailure, type FileReader } from "../base/file-reader.ts";
import { LIMITS } from "../base/limits.ts";
import { NEWEST_RELEASE, RELEASES, type ReleaseMatch } from "../base/release.ts";
import { type Span, withoutUtf16Gaps } from "../base/text.ts";
import { inPipfile, inPipfileLock, inPyproject, inTomlLock } from "./pin/manifests.ts";
import { GENERATED, isRange, type Mention, namesPackage, releaseOf } from "./pin/mention.ts";
import { includedFiles, inRequirementsFile } from "./pin/requirement.ts";
import { inPackageJson, inScript, inWorkflow } from "./pin/scripts.ts";
import { inVersionFile } from "./pin/version-file.ts";
import { allows, allowsNewer } from "./version-range.ts";

/** The release that a file is checked against, and how we know. */
export interface Pin extends ReleaseMatch {
  /** As the project writes it. */
  readonly version: string;
  readonly source: "flag" | "file" | "assumed";
  readonly file?: string;
  /** `version` is a range, and `release` the newest in it. */
  readonly isRange?: boolean;
  /** Each place of the version in that file, where another can be put in its place. */
  readonly spans?: readonly Span[];
  /** Why a version in a file has no `spans`, and what to do instead. */
  readonly whyKept?: string;
  /** What `learn` has written for these files. It `applies` if it is of this version. */
  readonly releaseFile?: { readonly path: string; readonly version: string; readonly applies: boolean };
}

export const ASSUMED_PIN: Pin = { release: NEWEST_RELEASE, fit: "exact", version: NEWEST_RELEASE, source: "assumed" };

export const MAKEFILE = /^(?:GNUm|[Mm])akefile$/;
export const JUSTFILE = /^\.?justfile$/i;
const WORKFLOW = /^\.github\/workflows\/[^/]+\.ya?ml$/;
const REQUIREMENTS = /^(?:requirements\/[^/]+|[^/]*(?:requirements|constraints)[^/]*)\.(?:txt|in)$/;
const VERSION_FILE = /^\.coder-eval-version$/;
/** The folders whose files speak for the folder that holds them. */
const INNER_FOLDERS = [".github/workflows", "requirements"];

type Read = (text: string) => Mention[];

/** In order of trust. A path starts at the folder that the file pins. */
const PIN_FILES: readonly { path: RegExp; read?: Read }[] = [
  { path: VERSION_FILE, read: inVersionFile },
  { path: /^(?:uv|poetry|pdm)\.lock$|^pylock\.(?:[^./]+\.)?toml$/, read: inTomlLock },
  { path: /^Pipfile\.lock$/, read: inPipfileLock },
  { path: REQUIREMENTS, read: inRequirementsFile },
  { path: /^pyproject\.toml$/, read: inPyproject },
  { path: /^Pipfile$/, read: inPipfile },
  { path: /^\.venv$/ },
  { path: MAKEFILE, read: inScript },
  { path: JUSTFILE, read: inScript },
  { path: /^package\.json$/, read: inPackageJson },
  { path: WORKFLOW, read: inWorkflow },
];
const ANY_PIN_FILE = new RegExp(PIN_FILES.map(({ path }) => path.source).join("|"), "i");

/** The folder whose pin this file would set, if it is of a kind that can hold one. */
export function folderPinnedBy(file: string): string | undefined {
  const inner = INNER_FOLDERS.find((name) => dirname(file).endsWith(`/${name}`));
  if (inner && ANY_PIN_FILE.test(`${inner}/${basename(file)}`))
    return absolutePath(dirname(file), inner.replace(/[^/]+/g, ".."));
  return ANY_PIN_FILE.test(basename(file)) ? dirname(file) : undefined;
}

/** For a GitHub workflow, the root of its repository. */
export function workflowRoot(file: string): string | undefined {
  return WORKFLOW.test(file.split("/").slice(-3).join("/")) ? folderPinnedBy(file) : undefined;
}

/** The pins that one folder declares, the most trusted first and ranges last. Files are read only as far as it is asked. */
export function* pinsIn(reader: FileReader, folder: string): Generator<Pin, undefined> {
  const paths = pinFilesIn(reader, folder);
  const ranges: Pin[] = [];
  for (const { path, read } of PIN_FILES) {
    const named = paths.filter((each) => path.test(each)).map((each) => absolutePath(folder, each));
    for (const file of path === REQUIREMENTS ? withIncluded(reader, named) : named) {
      const pin = read ? pinInFile(reader, file, read, folder) : installedPin(reader, file);
      if (pin?.isRange) ranges.push(pin);
      else if (pin) yield pin;
    }
  }
  yield* ranges;
}

export function pinFromFile(version: string, file: string, spans?: readonly Span[]): Pin | undefined {
  const match = releaseOf(version);
  return match && { ...match, version, source: "file", file, spans };
}

/** The shortest name first, since requirements.txt says more than requirements-old.txt. */
function pinFilesIn(reader: FileReader, folder: string): string[] {
  const names = reader.list(folder).map(({ name }) => name);
  const inner = INNER_FOLDERS.filter((path) => names.includes(path.replace(/\/.*/, ""))).flatMap((path) =>
    reader.list(absolutePath(folder, path)).map(({ name }) => `${path}/${name}`),
  );
  const length = (path: string): number => (REQUIREMENTS.test(path) ? path.length : 0);
  return [...names, ...inner].filter((path) => ANY_PIN_FILE.test(path)).sort((a, b) => length(a) - length(b));
}

function withIncluded(reader: FileReader, requirementsFiles: readonly string[]): Set<string> {
  const files = new Set(requirementsFiles);
  // A loop over a set also reaches what is added on the way, each file once.
  for (const file of files)
    for (const path of includedFiles(withoutUtf16Gaps(reader.read(file, LIMITS.fileBytes).text ?? "")))
      files.add(absolutePath(dirname(file), path));
  return files;
}

function pinInFile(reader: FileReader, file: string, read: Read, folder: string): Pin | undefined {
  const content = reader.read(file, LIMITS.fileBytes);
  const text = withoutUtf16Gaps(content.text ?? "");
  if (!VERSION_FILE.test(basename(file)) && !namesPackage(text)) return undefined;
  if (content.failure) throw unclearPin(file, `it ${describeFailure(content.failure, LIMITS.fileBytes)}`);
  const mentions = mentionsIn(file, text, read);
  const { version } = mentions.find((mention) => !isRange(mention)) ?? {};
  if (version === undefined) return rangePin(mentions, file);
  const whyKept =
    mentions.find((mention) => mention.version === version && mention.whyKept)?.whyKept ??
    (content.isUtf8 && text === content.text ? undefined : "it is not saved as UTF-8. Change it by hand") ??
    (folderPinnedBy(file) === folder ? undefined : "other projects may include it too. Change it by hand");
  const pin = pinFromFile(version, file, whyKept ? undefined : spansOf(version, text, read));
  return pin && { ...pin, whyKept };
}

function mentionsIn(file: string, text: string, read: Read): Mention[] {
  try {
    return read(text);
  } catch (error) {
    const { line } = error as { line?: number };
    throw unclearPin(file, messageOf(error), line);
  }
}

/** To go on with the newest release would check the suite against one that it may not run. */
function unclearPin(file: string, reason: string, line?: number): FileError {
  const place = line ? `${file}:${line}` : file;
  return new FileError(file, `The release of coder-eval cannot be told from ${place}: ${reason.split("\n")[0]}.`, line);
}

/** A range that allows the newest release says no more than having no pin. */
function rangePin(ranges: readonly Mention[], file: string): Pin | undefined {
  const { version } = ranges.find((range) => !allows(range.version, NEWEST_RELEASE)) ?? {};
  const release = version && RELEASES.findLast((known) => allows(version, known));
  if (!version || (!release && !allowsNewer(version))) return undefined;
  const fit = release ? "exact" : "newer";
  return { release: release || NEWEST_RELEASE, fit, version, source: "file", file, isRange: true };
}

/**
 * The parsers give no positions. So each occurrence of the version becomes a version that holds its own offset, and the
 * text is read again: those that come out are the pin, and the others are comments or belong to other packages.
 */
function spansOf(version: string, text: string, read: Read): Span[] {
  const occurrence = new RegExp(String.raw`(?<![\d.])${version.replace(/[.+]/g, "\\$&")}(?!\.?\d)`, "g");
  const marked = read(text.replace(occurrence, (_, offset: number) => `${offset}.999.999`));
  return unique(marked.flatMap((mention) => /^(\d+)\.999\.999$/.exec(mention.version)?.[1] ?? []))
    .map(Number)
    .map((start) => ({ start, end: start + version.length }));
}

function installedPin(reader: FileReader, venv: string): Pin | undefined {
  const libraries = [...reader.list(`${venv}/lib`).map(({ name }) => `${venv}/lib/${name}`), `${venv}/Lib`];
  const [version] = libraries
    .flatMap((library) => reader.list(`${library}/site-packages`))
    .flatMap(({ name }) => /^coder_eval-(.+)\.dist-info$/.exec(name)?.[1] ?? []);
  const pin = version === undefined ? undefined : pinFromFile(version, venv);
  return pin && { ...pin, whyKept: GENERATED };
}

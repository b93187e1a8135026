import { basename } from "pathe";
import { absolutePath, dirname } from "../base/absolute-path.ts";
import { uniqueBy } from "../base/collections.ts";
import type { FileReader } from "../base/file-reader.ts";
import { LIMITS } from "../base/limits.ts";
import { matchRelease, NEWEST_RELEASE, RELEASES, type ReleaseMatch } from "../base/release.ts";
import type { Span } from "../base/text.ts";
import { applySplices } from "../yaml/edit-layout.ts";
import { allows, RANGE } from "./version-range.ts";

/** The release that a file is checked against, and how we know. */
export interface Pin extends ReleaseMatch {
  /** As the project writes it. */
  readonly version: string;
  readonly source: "flag" | "file" | "assumed";
  readonly file?: string;
  /** `version` is a range, and `release` the newest in it. */
  readonly isRange?: boolean;
  /** Each place of the version in that file, where it is one that people edit by hand. */
  readonly spans?: readonly Span[];
}

export const ASSUMED_PIN: Pin = { release: NEWEST_RELEASE, fit: "exact", version: NEWEST_RELEASE, source: "assumed" };

const VERSION = "v?(\\d+\\.\\d+\\.\\d+)";
const NAME = "coder[-_]eval";
const OUTSIDE_COMMENT = "^[^#\\n]*?";

const pattern = (source: string): RegExp => new RegExp(source, "dim");
const PACKAGE = `${OUTSIDE_COMMENT}(?<![\\w-])${NAME}(?:\\[[^\\]\\n]*\\])?`;
const POETRY_ENTRY = `^${NAME}\\s*=\\s*(?:\\{[^}]*version\\s*=\\s*)?"`;
const RANGES = [pattern(`${PACKAGE} *\\(?(${RANGE})`), pattern(`${POETRY_ENTRY}(${RANGE})"`)];
const REQUIREMENT = pattern(`${PACKAGE}(?:\\s*===?\\s*|(?:\\.git)?@)${VERSION}`);
const VARIABLE = pattern(`${OUTSIDE_COMMENT}CODER_EVAL_VERSION["']?\\s*(?:[:?]*=|:)\\s*["']?${VERSION}`);
/** The rest of a requirement, over continued lines, up to a hash that only fits its version. */
const HASHED = /^(?:[^#\n]*\\\r?\n)*[^#\n]*--hash\b/;

/** In order of trust. A lock file is generated, so `upgrade` does not rewrite it. */
const PIN_FILES: readonly { name: RegExp; patterns: RegExp[]; isGenerated?: boolean }[] = [
  { name: /^\.coder-eval-version$/, patterns: [pattern(`^\\s*${VERSION}`)] },
  {
    name: /^(?:uv|poetry|pdm)\.lock$|^pylock\.toml$/,
    patterns: [pattern(`^name = "${NAME}"\\s+version = "${VERSION}`)],
    isGenerated: true,
  },
  {
    name: /^Pipfile\.lock$/,
    patterns: [pattern(`"${NAME}":\\s*\\{[^}]*?"version":\\s*"==${VERSION}`)],
    isGenerated: true,
  },
  { name: /^[\w.-]*(?:requirements|constraints)[\w.-]*\.(?:txt|in)$/, patterns: [REQUIREMENT] },
  {
    name: /^pyproject\.toml$/,
    patterns: [REQUIREMENT, pattern(`${POETRY_ENTRY}(?:==)?${VERSION}"`)],
  },
];
export const MAKEFILE = /^(?:GNUm|[Mm])akefile$/;
const ANY_PIN_SOURCE = new RegExp(
  [...PIN_FILES.map(({ name }) => name), MAKEFILE, /^\.(?:venv|github)$/].map(({ source }) => source).join("|"),
);

/** The folder whose pin this file would set, if it is of a kind that can hold one. */
export function folderPinnedBy(file: string): string | undefined {
  const name = basename(file);
  return PIN_FILES.some((kind) => kind.name.test(name)) || MAKEFILE.test(name) ? dirname(file) : workflowRoot(file);
}

/** For a GitHub workflow, the root of its repository. */
export function workflowRoot(file: string): string | undefined {
  return /\/\.github\/workflows\/[^/]+\.ya?ml$/.test(file) ? dirname(dirname(dirname(file))) : undefined;
}

/** The pins that one folder declares, the most trusted first. Files are read only as far as it is asked. */
export function* pinsIn(reader: FileReader, folder: string): Generator<Pin, undefined> {
  const names = reader
    .list(folder)
    .map(({ name }) => name)
    .filter((name) => ANY_PIN_SOURCE.test(name));
  if (names.length === 0) return;
  const named = (kind: RegExp): string[] =>
    names.filter((name) => kind.test(name)).map((name) => absolutePath(folder, name));
  function* found(files: readonly string[], read: (file: string) => Pin | undefined): Generator<Pin> {
    for (const file of files) {
      const pin = read(file);
      if (pin) yield pin;
    }
  }
  for (const { name, patterns, isGenerated = false } of PIN_FILES)
    yield* found(named(name), (file) => pinInFile(reader, file, patterns, isGenerated));
  yield* found(named(/^\.venv$/), (venv) => installedPin(reader, venv));
  const workflows = named(/^\.github$/).flatMap((github) =>
    reader.list(`${github}/workflows`).map(({ name }) => `${github}/workflows/${name}`),
  );
  const scripts = [...named(MAKEFILE), ...workflows];
  yield* found(scripts, (file) => pinInFile(reader, file, [VARIABLE, REQUIREMENT], false));
  const declarations = PIN_FILES.filter(({ patterns }) => patterns.includes(REQUIREMENT)).flatMap(({ name }) =>
    named(name),
  );
  yield* found([...declarations, ...scripts], (file) => rangeInFile(reader, file));
}

/** A range that allows the newest release says no more than having no pin. */
function rangeInFile(reader: FileReader, file: string): Pin | undefined {
  const { text = "" } = reader.read(file, LIMITS.fileBytes);
  const version = firstOf(RANGES, (candidate) => candidate.exec(text)?.[1]);
  const release = version && RELEASES.findLast((known) => allows(version, known));
  if (!release || release === NEWEST_RELEASE || pinInFile(reader, file, [REQUIREMENT], false)) return undefined;
  return { release, fit: "exact", version, source: "file", file, isRange: true };
}

export function pinFromFile(version: string, file: string, spans?: readonly Span[]): Pin | undefined {
  const match = matchRelease(version);
  return match && { ...match, version, source: "file", file, spans };
}

function pinInFile(
  reader: FileReader,
  file: string,
  patterns: readonly RegExp[],
  isGenerated: boolean,
): Pin | undefined {
  const { text = "" } = reader.read(file, LIMITS.fileBytes);
  const version = firstOf(patterns, (candidate) => candidate.exec(text)?.[1]);
  if (!version) return undefined;
  const spans = patterns
    .flatMap((candidate) => versionsIn(text, candidate))
    .filter(({ start, end }) => text.slice(start, end) === version);
  const isHandMade = !isGenerated && !spans.some(({ end }) => HASHED.test(text.slice(end)));
  return pinFromFile(version, file, isHandMade ? uniqueBy(spans, ({ start }) => start) : undefined);
}

/** A pattern finds one version a line, so those found are blanked and the search is repeated. */
function versionsIn(text: string, candidate: RegExp): Span[] {
  const spans = [...text.matchAll(new RegExp(candidate, "dgim"))].map(({ indices }) => {
    const [start = 0, end = 0] = indices?.[1] ?? [];
    return { start, end };
  });
  if (spans.length === 0) return [];
  const blanks = spans.map((span) => ({ ...span, text: "x".repeat(span.end - span.start) }));
  return [...spans, ...versionsIn(applySplices(text, blanks), candidate)];
}

function installedPin(reader: FileReader, venv: string): Pin | undefined {
  const libraries = [...reader.list(`${venv}/lib`).map(({ name }) => `${venv}/lib/${name}`), `${venv}/Lib`];
  return firstOf(libraries, (library) =>
    firstOf(reader.list(`${library}/site-packages`), ({ name }) => {
      const version = /^coder_eval-(.+)\.dist-info$/.exec(name)?.[1];
      return version ? pinFromFile(version, venv) : undefined;
    }),
  );
}

function firstOf<T, R>(items: readonly T[], find: (item: T) => R | undefined): R | undefined {
  for (const item of items) {
    const found = find(item);
    if (found !== undefined) return found;
  }
  return undefined;
}

import { basename } from "pathe";
import { absolutePath, dirname } from "../base/absolute-path.ts";
import { uniqueBy } from "../base/collections.ts";
import type { FileReader } from "../base/file-reader.ts";
import { LIMITS } from "../base/limits.ts";
import { matchRelease, NEWEST_RELEASE, type ReleaseMatch } from "../base/release.ts";
import type { Span } from "../base/text.ts";
import { applySplices } from "../yaml/edit-layout.ts";

/** The release that a file is checked against, and how we know. */
export interface Pin extends ReleaseMatch {
  /** As the project writes it. */
  readonly version: string;
  readonly source: "flag" | "file" | "assumed";
  readonly file?: string;
  /** Each place of the version in that file, where it is one that people edit by hand. */
  readonly spans?: readonly Span[];
}

export const ASSUMED_PIN: Pin = { release: NEWEST_RELEASE, fit: "exact", version: NEWEST_RELEASE, source: "assumed" };

const VERSION = "v?(\\d+\\.\\d+\\.\\d+)";
const NAME = "coder[-_]eval";
const OUTSIDE_COMMENT = "^[^#\\n]*?";

const pattern = (source: string): RegExp => new RegExp(source, "dim");
const REQUIREMENT = pattern(
  `${OUTSIDE_COMMENT}(?<![\\w-])${NAME}(?:\\[[^\\]\\n]*\\])?(?:\\s*===?\\s*|(?:\\.git)?@)${VERSION}`,
);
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
    patterns: [REQUIREMENT, pattern(`^${NAME}\\s*=\\s*(?:\\{[^}]*version\\s*=\\s*)?"(?:==)?${VERSION}"`)],
  },
];
export const MAKEFILE = /^(?:GNUm|[Mm])akefile$/;

/** The folder whose pin this file would set, if it is of a kind that can hold one. */
export function folderPinnedBy(file: string): string | undefined {
  const name = basename(file);
  return PIN_FILES.some((kind) => kind.name.test(name)) || MAKEFILE.test(name) ? dirname(file) : workflowRoot(file);
}

/** For a GitHub workflow, the root of its repository. */
export function workflowRoot(file: string): string | undefined {
  return /\/\.github\/workflows\/[^/]+\.ya?ml$/.test(file) ? dirname(dirname(dirname(file))) : undefined;
}

/** The pin that one folder declares. */
export function pinIn(reader: FileReader, folder: string): Pin | undefined {
  const names = reader.list(folder).map(({ name }) => name);
  const search = (paths: readonly string[], patterns: readonly RegExp[], isGenerated = false): Pin | undefined =>
    firstOf(paths, (path) => pinInFile(reader, absolutePath(folder, path), patterns, isGenerated));
  const workflows = (): string[] =>
    (names.includes(".github") ? reader.list(absolutePath(folder, ".github/workflows")) : []).map(
      ({ name }) => `.github/workflows/${name}`,
    );
  return (
    firstOf(PIN_FILES, ({ name, patterns, isGenerated }) =>
      search(
        names.filter((candidate) => name.test(candidate)),
        patterns,
        isGenerated,
      ),
    ) ??
    (names.includes(".venv") ? installedPin(reader, absolutePath(folder, ".venv")) : undefined) ??
    search([...names.filter((name) => MAKEFILE.test(name)), ...workflows()], [VARIABLE, REQUIREMENT])
  );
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

// The release in the files of Python's package managers. A text that does not parse throws.
import { parse } from "smol-toml";
import { isText, tableOf, valuesAt } from "../../base/plain-data.ts";
import { withoutBom } from "../../base/text.ts";
import { GENERATED, isPackage, type Mention, PACKAGE } from "./mention.ts";
import { inAddress, inRequirement, inSpecifiers } from "./requirement.ts";

/** Where pyproject.toml keeps dependencies, with those that overrule the others first. */
const PYPROJECT_DEPENDENCIES = [
  "tool.uv.override-dependencies",
  "tool.uv.sources",
  "project.dependencies",
  "project.optional-dependencies.*",
  "dependency-groups.*",
  "tool.uv.dev-dependencies",
  "tool.uv.constraint-dependencies",
  "tool.poetry.dependencies",
  "tool.poetry.group.*.dependencies",
  "tool.poetry.dev-dependencies",
  "tool.pdm.dev-dependencies.*",
  "tool.hatch.envs.*.dependencies",
  "tool.hatch.envs.*.extra-dependencies",
];
const LOCKED_NAME = new RegExp(String.raw`\nname *= *["']${PACKAGE}["']`, "i");

export function inPyproject(text: string): Mention[] {
  return inDependencies(parse(withoutBom(text)), PYPROJECT_DEPENDENCIES);
}

export function inPipfile(text: string): Mention[] {
  return inDependencies(parse(withoutBom(text)), ["packages", "dev-packages"]);
}

export function inPipfileLock(text: string): Mention[] {
  return inDependencies(JSON.parse(withoutBom(text)), ["*"]).map((mention) => ({ ...mention, whyKept: GENERATED }));
}

/** Only the package's own table is parsed: a lock file runs to megabytes, and each lint would pay for them. */
export function inTomlLock(text: string): Mention[] {
  const name = `\n${text}`.search(LOCKED_NAME);
  if (name < 0) return [];
  const end = text.indexOf("\n[", name);
  const table = text.slice(text.lastIndexOf("\n[", name) + 1, end < 0 ? undefined : end + 1);
  const { version } = parse(withoutBom(table).replace(/^\[.*/, ""));
  return typeof version === "string" ? [{ version, whyKept: GENERATED }] : [];
}

/** Each place holds either a list of requirements, or a table with a key for each package. */
function inDependencies(document: unknown, places: readonly string[]): Mention[] {
  return places
    .flatMap((place) => valuesAt(document, place))
    .flatMap((dependencies) =>
      Array.isArray(dependencies)
        ? dependencies.filter(isText).flatMap(inRequirement)
        : Object.entries(tableOf(dependencies)).flatMap(([name, entry]) => (isPackage(name) ? inEntry(entry) : [])),
    );
}

/** `"^0.9"`, `{ version = "0.9.6" }`, `{ git = "...", tag = "v0.9.6" }`, or a list of these. */
function inEntry(entry: unknown): Mention[] {
  if (Array.isArray(entry)) return entry.flatMap(inEntry);
  const { version = entry, tag, rev, ref, git, url, path, file } = tableOf(entry);
  return [
    ...[version].filter(isText).flatMap(inSpecifiers),
    ...[tag, rev, ref, git, url, path, file].filter(isText).flatMap(inAddress),
  ];
}

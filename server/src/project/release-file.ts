// task-lint-release.json, a stored format: every later task-lint has to read what this one writes.
// It comes from the checkout, so it is only ever parsed as JSON and checked.
import * as z from "zod/mini";
import { lazy } from "../base/collections.ts";
import { attempt, FileError } from "../base/errors.ts";
import { describeFailure } from "../base/file-reader.ts";
import { formatKeyPath, type KeyPath } from "../base/key-path.ts";
import { LIMITS } from "../base/limits.ts";
import { canonicalJson, tableOf } from "../base/plain-data.ts";
import { type QueryHost, query } from "../base/query.ts";
import { compareVersions, matchRelease, NEWEST_RELEASE, RELEASES } from "../base/release.ts";
import { withoutBom } from "../base/text.ts";
import { FACT_TYPES, STEP } from "../framework/learned/facts.ts";
import type { Learned } from "../framework/learned/learned.ts";
import { GENERATED } from "./pin/mention.ts";
import { type Pin, pinFromFile } from "./pin.ts";
import { allows } from "./version-range.ts";

export const RELEASE_FILE = "task-lint-release.json";
const FORMAT_VERSION = 1;

const fileSchema = lazy(() => {
  const [mark, bound] = [z.optional(z.literal(true)), z.optional(z.number())];
  const facts = z.strictObject({
    type: z.enum(FACT_TYPES),
    options: z.optional(z.array(z.union([z.string(), z.number(), z.boolean(), z.null()])).check(z.minLength(1))),
    ...{ min: bound, above: bound, max: bound, below: bound, minLength: bound, maxLength: bound },
    ...{ required: mark, nullable: mark, finite: mark, anyKeys: mark, converted: mark },
    default: z.optional(z.unknown()),
    aliases: z.optional(z.array(z.string())),
    merge: z.optional(z.enum(["append", "prepend", "replace"])),
    otherKeys: z.optional(z.enum(["ignored", "kept"])),
    sets: z.optional(z.record(z.string(), z.union([z.string(), z.number()]))),
  });
  const path = z.string().check(
    z.regex(new RegExp(`^(?:task|experiment)(?:${STEP.source}){0,${LIMITS.nesting}}$`)),
    z.refine((text) => attempt(() => decodeURIComponent(text)) !== undefined),
  );
  return z.strictObject({
    version: z.literal(FORMAT_VERSION),
    "coder-eval": z.string().check(z.refine((text) => (matchRelease(text)?.fit ?? "older") !== "older")),
    base: z.enum(RELEASES),
    plugins: z.array(z.string()),
    packagedDefault: z.optional(z.record(z.string(), z.unknown())),
    fields: z.record(path, z.nullable(facts)),
  });
});

export const learnedIn = query("learned release", ({ reader }, file: string): Learned => {
  const content = reader.read(file, LIMITS.yamlBytes);
  if (content.failure) throw new FileError(file, `${file} ${describeFailure(content.failure, LIMITS.yamlBytes)}.`);
  return parseReleaseFile(content.text, file);
});

/** The learned release is the pin where there is no other, or only a range that allows it. */
export function withReleaseFile(host: QueryHost, pin: Pin, path: string): Pin {
  const { version } = learnedIn(host, path);
  const isPin = pin.source === "assumed" || (pin.isRange && allows(pin.version, numberOf(version)));
  const own = isPin ? pinFromFile(version, path) : undefined;
  const applies = !!own || (!pin.isRange && compareVersions(numberOf(pin.version), numberOf(version)) === 0);
  return { ...(own ? { ...own, whyKept: GENERATED } : pin), releaseFile: { path, version, applies } };
}

/** A build from git, such as 0.13.0.dev2, counts as the release of that number. */
function numberOf(version: string): string {
  return /\d+(?:\.\d+)*/.exec(version)?.[0] ?? "";
}

export function parseReleaseFile(text: string, file: string): Learned {
  const damaged = (fault: string): FileError =>
    new FileError(file, `${file} is damaged: ${fault}. Run task-lint learn to write it anew, or delete it.`);
  const data: unknown = attempt(() => JSON.parse(withoutBom(text)));
  if (data === undefined) throw damaged("it is not JSON");
  const { version, base } = tableOf(data);
  if (Number(version) > FORMAT_VERSION || (typeof base === "string" && compareVersions(base, NEWEST_RELEASE) > 0))
    throw new FileError(file, `${file} comes from a newer task-lint. Update task-lint, or run task-lint learn again.`);
  if (depthOf(data) > LIMITS.nesting) throw damaged(`it nests deeper than ${LIMITS.nesting} levels`);
  const parsed = fileSchema().safeParse(data);
  if (!parsed.success)
    throw damaged(
      `${formatKeyPath(parsed.error.issues[0]?.path as KeyPath) || "its outline"} is not as learn writes it`,
    );
  const { "coder-eval": learned, plugins, packagedDefault, fields } = parsed.data;
  return { version: learned, base: parsed.data.base, plugins, packagedDefault, fields };
}

function depthOf(value: unknown, depth = 0): number {
  const parts = depth > LIMITS.nesting ? [] : Object.values(tableOf(value));
  return parts.reduce((deepest: number, part) => Math.max(deepest, depthOf(part, depth + 1)), depth);
}

/** One line for each path, sorted, so that a review shows what a release changes. */
export function formatReleaseFile({ version, base, plugins, packagedDefault, fields }: Learned): string {
  const line = (indent: string, key: string, value: unknown): string =>
    `${indent}${JSON.stringify(key)}: ${canonicalJson(value)}`;
  const head = { version: FORMAT_VERSION, "coder-eval": version, base, plugins: plugins.toSorted(), packagedDefault };
  const lines = Object.entries(head).flatMap(([key, value]) => (value === undefined ? [] : line("  ", key, value)));
  const paths = Object.keys(fields)
    .sort()
    .map((path) => line("\n    ", path, fields[path]));
  return `{\n${lines.join(",\n")},\n  "fields": {${paths.join(",")}${paths.length > 0 ? "\n  " : ""}}\n}\n`;
}

import { isDefined } from "../base/collections.ts";
import { UsageError } from "../base/errors.ts";
import { matchRelease, NEWEST_RELEASE, OLDEST_RELEASE } from "../base/release.ts";
import type { Pin } from "./pin.ts";
import type { Project } from "./project.ts";
/** The flags that all commands share. Paths may be relative to the working folder. */
export interface Flags {
  readonly release?: string;
  readonly config?: string;
  readonly experiment?: string;
  /** The names of the config's runs to keep. */
  readonly runs?: readonly string[];
  readonly tags?: readonly string[];
  readonly excludeTags?: readonly string[];
  readonly driver?: string;
  readonly types?: readonly string[];
  readonly model?: string;
  readonly defines?: readonly string[];
  /** The only rules and policies to report. */
  readonly rules?: readonly string[];
  /** In place of the project's baseline; false for none. */
  readonly baseline?: string | false;
}

export function refuseBadFlags({ types, release, runs, experiment }: Flags): void {
  if (runs?.length && experiment !== undefined)
    throw new UsageError("-e replaces the config's runs, so --run cannot be used with it.");
  const joined = types?.find((type) => type.includes(","));
  if (joined !== undefined) {
    const flags = joined.split(",").flatMap((type) => (type.trim() ? `--type ${type.trim()}` : []));
    throw new UsageError(`--type takes one harness. Repeat the flag: ${flags.join(" ")}`);
  }
  if (release !== undefined) pinOfFlag(release);
}

export function pinOfFlag(version: string): Pin {
  const match = matchRelease(version);
  if (match?.fit === "exact") return { ...match, version: match.release, source: "flag" };
  if (match?.fit === "newer") return { ...match, version: version.trim().replace(/^v/, ""), source: "flag" };
  throw new UsageError(
    `"${version}" is not a release of coder-eval that task-lint knows (${OLDEST_RELEASE} to ${NEWEST_RELEASE}), nor a later one.`,
  );
}

/** Whether the flags leave some of the suite out, or change the runs that its config declares. */
export function departsFromConfig(flags: Flags, { config }: Project): boolean {
  const { experiment, types = [], model, driver, defines = [], release } = flags;
  const changesRuns = [experiment, model, driver, release, ...types, ...defines].some(isDefined);
  return narrowsSuite(flags) || (changesRuns && config.get("runs").isSet);
}

/** Whether the flags leave some of the suite's tasks or runs out. */
export function narrowsSuite({ runs, tags, excludeTags }: Flags): boolean {
  return Boolean(runs?.length || tags?.length || excludeTags?.length);
}

/** coder-eval's filter by tags: a task needs one of the wanted, if there are any, and none of the unwanted. */
export function passesTags(
  tags: readonly string[],
  wanted?: readonly string[] | null,
  unwanted?: readonly string[] | null,
): boolean {
  return (!wanted?.length || wanted.some((tag) => tags.includes(tag))) && !unwanted?.some((tag) => tags.includes(tag));
}

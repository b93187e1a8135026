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
  readonly types?: readonly string[];
  readonly model?: string;
  readonly defines?: readonly string[];
  /** In place of the project's baseline; false for none. */
  readonly baseline?: string | false;
}

export function refuseBadFlags({ types, release }: Flags): void {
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
  throw new UsageError(
    `"${version}" is not a release of coder-eval that task-lint knows (${OLDEST_RELEASE} to ${NEWEST_RELEASE}).`,
  );
}

/** Whether the flags check a project under other runs or another release than its config describes. */
export function departsFromConfig(flags: Flags, { config }: Project): boolean {
  const { experiment, types = [], model, defines = [], release } = flags;
  return [experiment, model, release, ...types, ...defines].some(isDefined) && config.get("runs").isSet;
}

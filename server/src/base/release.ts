/** Every installable release of coder-eval that we know, oldest first. */
// biome-ignore format: one line for each minor version
export const RELEASES = [
  "0.8.2", "0.8.3", "0.8.4", "0.8.5", "0.8.6", "0.8.7", "0.8.8", "0.8.9", "0.8.10",
  "0.9.0", "0.9.1", "0.9.2", "0.9.3", "0.9.4", "0.9.5", "0.9.6",
  "0.10.1", "0.10.2",
  "0.11.0", "0.11.1", "0.11.2", "0.11.3", "0.11.4", "0.11.5", "0.11.6", "0.11.7",
  "0.12.0", "0.12.1", "0.12.2", "0.12.3", "0.12.4", "0.12.5", "0.12.6", "0.12.7", "0.12.8",
  "0.12.9", "0.12.10", "0.12.11", "0.12.12", "0.12.13", "0.12.14", "0.12.15", "0.12.16",
] as const;

export type Release = (typeof RELEASES)[number];

export const OLDEST_RELEASE: Release = RELEASES[0];
export const NEWEST_RELEASE = RELEASES.at(-1) as Release;

/** Both ends are inclusive; a missing end is open. */
export interface ReleaseRange {
  readonly since?: Release;
  readonly until?: Release;
}

const ORDER = Object.fromEntries(RELEASES.map((release, index) => [release, index])) as Record<Release, number>;

export function during(release: Release, { since, until }: ReleaseRange): boolean {
  return (!since || ORDER[release] >= ORDER[since]) && (!until || ORDER[release] <= ORDER[until]);
}

export function releaseAfter(release: Release): Release | undefined {
  return RELEASES[ORDER[release] + 1];
}

export function releasesBefore(release: Release): Release[] {
  return RELEASES.slice(0, ORDER[release]);
}

export function formatRange({ since, until }: ReleaseRange): string {
  if (since && until) return since === until ? since : `${since} to ${until}`;
  return since ? `${since} and later` : until ? `up to ${until}` : "all";
}

export function compareVersions(left: string, right: string): number {
  const [a, b] = [left.split("."), right.split(".")];
  return [0, 1, 2].map((part) => Number(a[part] ?? 0) - Number(b[part] ?? 0)).find((gap) => gap !== 0) ?? 0;
}

/** The known release that behaves most like `version`, and how `version` stands to it. */
export interface ReleaseMatch {
  readonly release: Release;
  readonly fit: "exact" | "newer" | "older" | "between";
}

export function matchRelease(version: string): ReleaseMatch | undefined {
  const number = /^v?(\d+\.\d+\.\d+)(?:[-+.]?[a-z][\w.+]*)?$/.exec(version.trim())?.[1];
  if (!number) return undefined;
  // 0.10.0 was tagged but cannot be installed; 0.10.1 is the same code.
  const release = RELEASES.findLast((known) => compareVersions(known, number === "0.10.0" ? "0.10.1" : number) <= 0);
  if (!release) return { release: OLDEST_RELEASE, fit: "older" };
  if (compareVersions(release, number) >= 0) return { release, fit: "exact" };
  return { release, fit: release === NEWEST_RELEASE ? "newer" : "between" };
}

/** Whether the version came after the release that stands for it, and so may differ in any way. */
export function isNewer({ fit }: ReleaseMatch): boolean {
  return fit === "newer" || fit === "between";
}

import { during, type Release, type ReleaseRange } from "../base/release.ts";

/** How grading and containers changed, on every harness alike. Rules ask for these by name, never for a release. */
export const BEHAVIOURS = {
  "zero-weight-gates": { until: "0.8.8" },
  "commands-searched-unquoted": { since: "0.9.5" },
  "path-globs": { since: "0.9.6" },
  "paths-confined": { since: "0.12.0" },
  "reference-dir-variable": { since: "0.11.0" },
  "task-dir-is-a-lone-copy": { since: "0.11.0" },
  "plugin-folders-masked": { since: "0.12.8" },
  "plugins-mounted-at-host-path": { until: "0.12.8" },
  "plugin-mount-from-task": { since: "0.12.8" },
  "mount-destination-expands": { since: "0.11.2" },
  "recorder-folder-ignored": { since: "0.9.6" },
  "docker-plugin-path-from-task": { since: "0.12.9" },
} as const satisfies Record<string, ReleaseRange>;

export type Behaviour = keyof typeof BEHAVIOURS;

export function behaves(release: Release, behaviour: Behaviour): boolean {
  return during(release, BEHAVIOURS[behaviour]);
}

/** The harness of every agent_judge, whatever its `agent.type`. */
export const JUDGE_HARNESS = "claude-code";

/** Each is the last release that accepts something that the next one refuses. Newest first. */
export const LAST_LENIENT_RELEASES: readonly Release[] = [
  "0.12.11",
  "0.12.0",
  "0.10.2",
  "0.9.6",
  "0.9.4",
  "0.8.9",
  "0.8.8",
];

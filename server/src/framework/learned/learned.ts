import type { Release } from "../../base/release.ts";
import type { Differences } from "./facts.ts";

/** What `task-lint learn` found out about an installed coder-eval. */
export interface Learned {
  readonly version: string;
  /** The release of ours that the differences start from. */
  readonly base: Release;
  /** The harnesses that other packages register. */
  readonly plugins: readonly string[];
  /** The `defaults` of the packaged experiment, where they are not those of `base`. */
  readonly packagedDefault?: Readonly<Record<string, unknown>>;
  readonly fields: Differences;
}

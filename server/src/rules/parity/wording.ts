import { groupBy } from "../../base/collections.ts";
import { listOf } from "../../base/words.ts";
import type { Cases } from "../rule.ts";

/** Names the releases that end a difference, as a sentence to append. */
export function mendedIn(cases: Cases<{ readonly mended?: string }>): string {
  const byRelease = groupBy(
    cases.filter(({ data }) => data.mended),
    ({ data }) => data.mended,
  );
  const parts = [...byRelease].map(
    ([release, group]) => `in ${release} for ${listOf(new Set(group.flatMap(({ harnesses }) => harnesses)))}`,
  );
  return parts.length === 0 ? "" : ` This ends ${listOf(parts)}.`;
}

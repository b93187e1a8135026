import { cached } from "../base/collections.ts";
import type { Release } from "../base/release.ts";
import { LAST_LENIENT_RELEASES } from "../framework/behaviours.ts";
import { placeKey, type Refusal } from "../framework/problem.ts";
import { type Subject, subjectOf } from "../project/subject.ts";
import type { Workspace } from "../project/workspace.ts";
import type { RefusalInput } from "../rules/scopes.ts";

export function refusalsOf(subject: Subject, workspace: Workspace): RefusalInput[] {
  const byRelease = new Map<Release, Set<string>>();
  const placesAt = (release: Release): Set<string> =>
    cached(byRelease, release, () =>
      placesOf(release === subject.framework.release ? subject : subjectOf(workspace, subject.source, release)),
    );
  const verdicts = new Map<Release, boolean>();
  const findsNothingNew = (release: Release): boolean =>
    cached(verdicts, release, () =>
      [...placesAt(release)].every((place) => placesAt(subject.framework.release).has(place)),
    );
  const accepts = (release: Release, refusal: Refusal): boolean =>
    !placesAt(release).has(placeOf(refusal)) && findsNothingNew(release);
  const input = (refusal: Refusal): RefusalInput => ({
    refusal,
    acceptedBy: () => LAST_LENIENT_RELEASES.find((release) => accepts(release, refusal)),
  });
  return [
    ...subject.refusals.map(input),
    ...subject.plans.flatMap((plan) => plan.refusals.map((refusal) => ({ ...input(refusal), plan }))),
  ];
}

function placesOf({ refusals, plans }: Subject): Set<string> {
  return new Set([...refusals, ...plans.flatMap((plan) => plan.refusals)].map(placeOf));
}

/** A file that is missing at set-up is another matter than a key that does not load. */
function placeOf({ at, effect }: Refusal): string {
  return `${effect === "setup-error"} ${placeKey(at)}`;
}

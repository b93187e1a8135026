import { memoized } from "../../base/collections.ts";
import type { Release } from "../../base/release.ts";
import { LAST_LENIENT_RELEASES } from "../../framework/behaviours.ts";
import type { Plan } from "../../framework/plan.ts";
import { placeKey, type Refusal } from "../../framework/problem.ts";
import { type Subject, subjectOf } from "../../project/subject.ts";
import type { Workspace } from "../../project/workspace.ts";
import type { RefusalInput } from "../scopes.ts";

/** What coder-eval refuses in a file alone, and then in each of its plans. */
export function refusalsOf(subject: Subject, workspace: Workspace): RefusalInput[] {
  const own = subject.framework.release;
  const placesAt = memoized((release: Release) =>
    placesOf(release === own ? subject : subjectOf(workspace, subject.source, release)),
  );
  const findsNothingNew = memoized((release: Release) =>
    [...placesAt(release)].every((place) => placesAt(own).has(place)),
  );
  const input = (refusal: Refusal, plan?: Plan): RefusalInput => ({
    refusal,
    plan,
    acceptedBy: () =>
      LAST_LENIENT_RELEASES.find(
        (release) => !placesAt(release).has(refusedPlace(refusal)) && findsNothingNew(release),
      ),
  });
  return [
    ...subject.refusals.map((refusal) => input(refusal)),
    ...subject.plans.flatMap((plan) => plan.refusals.map((refusal) => input(refusal, plan))),
  ];
}

function placesOf({ refusals, plans }: Subject): Set<string> {
  return new Set([...refusals, ...plans.flatMap((plan) => plan.refusals)].map(refusedPlace));
}

/** A file that is missing at set-up is another matter than a key that does not load. */
function refusedPlace({ at, effect }: Refusal): string {
  return `${effect === "setup-error"} ${placeKey(at)}`;
}

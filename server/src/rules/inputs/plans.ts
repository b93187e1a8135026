import { unique } from "../../base/collections.ts";
import { perFile, type Subject } from "../../project/subject.ts";
import type { HarnessPlan } from "../scopes.ts";

export const plansOf = perFile(({ plans }: Subject): HarnessPlan[] =>
  plans.filter((plan): plan is HarnessPlan => plan.harness !== undefined),
);

/** Where nothing names a harness, the same config as each other harness would get it. */
export function speculativePlansOf(subject: Subject): HarnessPlan[] {
  const open = plansOf(subject).filter(
    ({ run, config }) => !run.declaresHarnesses && !config.get("agent").get("type").isAuthored,
  );
  const { agents } = subject.framework.matrix;
  return open.flatMap((plan) =>
    agents.filter((harness) => harness !== plan.harness).map((harness) => ({ ...plan, harness })),
  );
}

/** For a rule that speculates outside the plan scope. */
export const harnessesToAsk = perFile((subject: Subject): string[] =>
  unique([...plansOf(subject), ...speculativePlansOf(subject)].map(({ harness }) => harness)),
);

// What a policy sees as `$inherited`.

import { memoized } from "../../base/collections.ts";
import type { Framework } from "../../framework/framework.ts";
import { packagedDefault } from "../../framework/packaged-default.ts";
import type { Run } from "../../framework/plan.ts";
import { isBlocking } from "../../framework/problem.ts";
import { resolvePlans } from "../../framework/resolve.ts";
import { changed } from "../../framework/setting.ts";
import { shownValue } from "../../framework/shown-value.ts";
import { blankTask } from "../../project/subject.ts";

const INHERITED_KEYS = ["agent", "run_limits", "sandbox", "simulation", "checker_context", "pre_run", "post_run"];

/** What a task that sets nothing gets from the layers below it. Undefined where the experiment does not load. */
export const inheritedUnder = memoized((framework: Framework) =>
  memoized((run: Run): Record<string, unknown> | undefined => {
    // Variants and flags lie above the task. The packaged default's one variant sets nothing.
    const variants = packagedDefault(framework).view.get("variants");
    const view = framework.validate(changed(run.experiment.view, { variants }), framework.models.experiment);
    const below: Run = { ...run, experiment: { ...run.experiment, view }, types: [undefined], overrides: [] };
    const [plan] = resolvePlans(blankTask(framework), [], below, framework);
    const entries = INHERITED_KEYS.map((key) => [key, (plan && shownValue(plan.config.child(key))) ?? null] as const);
    const isRefused = run.experiment.refusals.some((refusal) => isBlocking(refusal) && !framework.mayAccept(refusal));
    return isRefused ? undefined : Object.fromEntries(entries);
  }),
);

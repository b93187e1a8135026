import { listOf } from "../../base/words.ts";
import type { Effect, ProblemKind, Refusal } from "../../framework/problem.ts";
import type { Policy } from "../../project/config-fields.ts";
import type { Severity } from "../../project/project.ts";
import type { Subject } from "../../project/subject.ts";
import { type Assumption, doubtsAbout } from "../assumptions.ts";
import type { Fix } from "../fix.ts";
import { type Context, defineRule, type Rule } from "../rule.ts";
import type { RefusalInput } from "../scopes.ts";

interface LoadRule extends Pick<Rule, "summary" | "docs"> {
  readonly id: ProblemKind;
  /** For a refusal that is no error; `off` drops it. */
  levelOf?(refusal: Refusal): Severity | "off" | undefined;
  /** A last sentence for the message. */
  adviceOn?(refusal: Refusal): string | undefined;
  fixes?(input: RefusalInput, context: Context<unknown>): readonly Fix[];
}

const EFFECTS: Record<Effect, string> = {
  skipped: "As it is, coder-eval skips the task.",
  aborts: "As it is, coder-eval stops the whole run.",
  "setup-error": "As it is, the task ends as ERROR before the agent starts.",
  ignored: "As it is, coder-eval ignores it.",
};

/** The framework finds and words what coder-eval refuses. A load rule gives one kind of it a level and fixes. */
export function defineLoadRule({ levelOf, adviceOn, fixes, ...rule }: LoadRule): Rule {
  return defineRule<{ cause: string; followsHarness: boolean }>({
    ...rule,
    severity: "error",
    isLoadRule: true,
    on: {
      refusal(input, context) {
        const { refusal } = input;
        const level = refusal.kind === rule.id ? levelOf?.(refusal) : "off";
        if (level === "off") return;
        const owner = ownerOf(refusal, context.subject);
        if (owner === "config" && refusal.effect === "ignored") return;
        const { at, span, related, effect, harness } = refusal;
        const outcome = refusal.kind === "duplicate-key" || refusal.isOurLimit ? undefined : EFFECTS[effect];
        const mayBeNew = refusal.isUnknownName && context.subject.pin.source === "assumed";
        const cure = mayBeNew && `If your coder-eval is newer than ${context.release}, run task-lint learn.`;
        const cause = [refusal.message, outcome, adviceOn?.(refusal), cure].filter(Boolean).join(" ");
        const data = { cause, followsHarness: harness !== undefined };
        context.report({
          at,
          span,
          related,
          effect,
          harness,
          data,
          severity: level,
          assumes: assumptionsAbout(input, context),
          fixes: owner ? [] : fixes?.(input, context),
        });
      },
    },
    describe(cases) {
      const shown = cases[0].data.followsHarness ? cases : [cases[0]];
      return shown
        .map(({ harnesses, data }) => (data.followsHarness ? `${listOf(harnesses)} ${data.cause}` : data.cause))
        .join(" ");
    },
  });
}

/** What shows that the team itself reads a stray key at the top of a task. No fix touches such a key. */
function ownerOf({ strayIn }: Refusal, { project }: Subject): "config" | "policy" | undefined {
  if (strayIn?.model.extraKeys !== "ignored") return undefined;
  if (project.config.get("own-keys").value?.includes(strayIn.key)) return "config";
  const reads = ({ forbid, require, each }: Policy): boolean =>
    [forbid, require, each].some((text) => text?.split(/[^\w-]+/).includes(strayIn.key));
  return project.policies.some(reads) ? "policy" : undefined;
}

function assumptionsAbout({ refusal, acceptedBy }: RefusalInput, { subject }: Context<unknown>): Assumption[] {
  const doubts = doubtsAbout(refusal, subject.framework);
  if (doubts.length > 0 || subject.pin.source !== "assumed") return doubts;
  const older = acceptedBy();
  return older ? [{ that: "the newest release runs", release: older }] : [];
}

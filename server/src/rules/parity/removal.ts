import type { Setting } from "../../framework/setting.ts";
import type { Subject } from "../../project/subject.ts";
import { type Fix, prune, unsafe } from "../fix.ts";
import { plansOf } from "../inputs/plans.ts";
import type { HarnessPlan } from "../scopes.ts";

/** Offers to remove a key of the agent, unless a plan has a use for it. */
export function removeIfUnused(setting: Setting, subject: Subject, isUsed: (plan: HarnessPlan) => boolean): Fix[] {
  const { origin } = setting;
  const key = String(origin.key);
  const reached = plansOf(subject).filter(({ config }) => config.get("agent").child(key).origin === origin);
  const needsChoice = "the file would no longer say what the agent may do";
  return reached.some(isUsed) ? [] : [{ ...unsafe(`Remove ${key}`, prune(setting)), needsChoice }];
}

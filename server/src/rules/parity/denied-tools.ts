import { attempt } from "../../base/errors.ts";
import type { Plan } from "../../framework/plan.ts";
import type { Subject } from "../../project/subject.ts";
import { stagedFile } from "./staged-file.ts";
import { entriesOf } from "./tool-calls.ts";

/** The parts of Claude Code's settings that can refuse a call. */
interface Settings {
  readonly permissions?: { readonly deny?: unknown };
  readonly hooks?: { readonly PreToolUse?: unknown };
}

/**
 * What `disallowed_tools` denies, with `claude_settings` and the sandbox's own settings file. Undefined where that cannot be
 * told: a list is invalid, the settings are in a file that we do not read, or a hook decides.
 */
export function deniedIn(plan: Plan, { framework }: Subject): readonly string[] | undefined {
  const agent = plan.config.get("agent");
  const [list, own] = [agent.get("disallowed_tools").value, agent.child("claude_settings").value];
  const staged = stagedFile(".claude/settings.json", plan, framework)?.text ?? "{}";
  const all = [own, attempt(() => JSON.parse(staged))] as (Settings | null | undefined)[];
  if (list === undefined || typeof own === "string" || all.some((each) => each?.hooks?.PreToolUse)) return undefined;
  const names = all.flatMap((each) => each?.permissions?.deny).filter((name) => typeof name === "string");
  return entriesOf([...(list ?? []), ...names]);
}

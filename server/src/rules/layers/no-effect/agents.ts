import { JUDGE_HARNESS } from "../../../framework/behaviours.ts";
import type { Setting } from "../../../framework/setting.ts";
import type { Subject } from "../../../project/subject.ts";
import { choice, remove } from "../../fix.ts";
import type { Context } from "../../rule.ts";
import { ownSettings } from "./own-settings.ts";

const JUDGE_PROMPT = "A judge always has its own system prompt. Put the instructions in the criterion's prompt.";

/** Keys that the agent of a task shares with that of an agent_judge, though only one of them reads each. */
export function checkAgents(subject: Subject, context: Context<never>): void {
  for (const at of ownSettings<string[]>(subject, "agent", "ignore_patterns")) {
    if (at.items().length === 0) continue;
    const message =
      "Nothing reads ignore_patterns on a task's agent. To leave names out of a template, use sandbox.ignore_patterns.";
    context.report({
      at,
      message,
      fixes: [choice("Remove agent.ignore_patterns", "they may be meant for the sandbox", remove(at))],
    });
  }
  if (subject.role !== "task") return;
  for (const criterion of subject.task.view.get("success_criteria").items()) {
    const agent = criterion.children?.has("agent") && criterion.as("agent_judge")?.get("agent");
    if (agent) checkJudge(agent, context);
  }
}

function checkJudge(agent: Setting, { report }: Context<never>): void {
  const type = agent.child("type");
  if (type.isSet && type.value !== JUDGE_HARNESS)
    report({ at: type, message: `A judge always runs on ${JUDGE_HARNESS}, whatever type says.` });
  const unread = [
    { at: agent.child("system_prompt"), message: JUDGE_PROMPT },
    { at: agent.child("system_prompt_file"), message: JUDGE_PROMPT },
    {
      at: agent.child("setting_sources"),
      message: "A judge never reads settings files, whatever setting_sources says.",
    },
  ];
  for (const { at, message } of unread) {
    if (!at.isSet || !(at.value as string | unknown[] | undefined)?.length) continue;
    const isNeededToLoad = agent.child("system_prompt_mode").value === "replace" && message === JUDGE_PROMPT;
    report({
      at,
      message,
      fixes: isNeededToLoad ? [] : [choice(`Remove ${at.name}`, "what it holds would be lost", remove(at))],
    });
  }
}

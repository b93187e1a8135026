import { lookUp, unique } from "../../base/collections.ts";
import type { BuiltInHarness } from "../../framework/fields/agent.ts";
import type { TurnUnit } from "../../framework/matrix/limit-rows.ts";
import type { Exchange } from "./record.ts";

type Count = number | null | undefined;

/** Null if there are none, or if any is not known. */
export function total(counts: readonly Count[]): number | null {
  let sum = 0;
  for (const count of counts) {
    if (typeof count !== "number") return null;
    sum += count;
  }
  return counts.length === 0 ? null : sum;
}

export function countToolCalls(exchanges: readonly Exchange[]): number | null {
  return total(exchanges.map(({ commands }) => commands?.length));
}

export function countModelCalls(exchanges: readonly Exchange[], harness: string, unit?: TurnUnit): number | null {
  const count = lookUp(MODEL_CALLS, harness);
  return count ? total(exchanges.map((exchange) => count(exchange, unit))) : null;
}

function distinctMessages({ messages }: Exchange): Count {
  const own = messages?.filter((message) => message.role === "assistant" && !message.parent_tool_use_id) ?? [];
  const ids = unique(own.map((message) => message.message_id));
  return ids.length > 0 && ids.every(Boolean) ? ids.length : null;
}

/** `num_turns` is in the cap's unit. It includes the call that went past the cap, which the program had begun. */
function countedTurns({ num_turns }: Exchange, unit?: TurnUnit): Count {
  return num_turns && unit === "model calls" ? num_turns : null;
}

// No one field of a record means model calls on every harness.
const MODEL_CALLS: Record<BuiltInHarness, (exchange: Exchange, unit?: TurnUnit) => Count> = {
  "claude-code": distinctMessages,
  codex: distinctMessages,
  antigravity: (exchange) => exchange.assistant_turn_count || null,
  opencode: countedTurns,
  pi: countedTurns,
  delegate: countedTurns,
  none: () => 0,
};

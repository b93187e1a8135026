import { isDefined } from "../../base/collections.ts";
import { total } from "./counts.ts";
import type { TaskRecord } from "./record.ts";

export interface Spending {
  readonly budget: string;
  readonly limit: number;
  /** Null where the record has no figure, so that coder-eval did not check the budget either. */
  readonly spent: number | null;
}

/** The budgets that a row went past, or may have. Its status tells of the first only, and not after a timeout. */
export function overspending({ iterations, task_config }: TaskRecord): Spending[] {
  const limits = task_config?.resolved?.run_limits;
  if (!limits || !iterations?.length) return [];
  const usages = iterations.map((exchange) => exchange.token_usage).filter(isDefined);
  const sumOf = (bucket: keyof (typeof usages)[number]) => total(usages.map((each) => each[bucket]).filter(isDefined));
  const input = total([
    sumOf("uncached_input_tokens"),
    limits.count_cached_input ? sumOf("cache_read_input_tokens") : 0,
    limits.count_cache_creation ? sumOf("cache_creation_input_tokens") : 0,
  ]);
  const spending = {
    max_usd: sumOf("total_cost_usd"),
    max_input_tokens: input,
    max_output_tokens: sumOf("output_tokens"),
    max_total_tokens: total([input, sumOf("output_tokens")]),
  };
  return Object.entries(spending).flatMap(([budget, spent]) => {
    const limit = limits[budget];
    return typeof limit === "number" && (spent === null || spent > limit) ? [{ budget, limit, spent }] : [];
  });
}

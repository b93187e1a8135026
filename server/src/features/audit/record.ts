import * as z from "zod/mini";
import { lazy } from "../../base/collections.ts";
import { withoutBom } from "../../base/text.ts";

// Only what the audit reads. A figure that a release does not write is missing, and is reported as unknown.

const recordSchema = lazy(() => {
  const [text, number, flag] = [z.nullish(z.string()), z.nullish(z.number()), z.nullish(z.boolean())];
  const settings = z.nullish(z.record(z.string(), z.unknown()));
  const usage = z.object({
    uncached_input_tokens: number,
    output_tokens: number,
    cache_creation_input_tokens: number,
    cache_read_input_tokens: number,
    total_cost_usd: number,
  });
  const exchange = z.object({
    commands: z.nullish(z.array(z.unknown())),
    messages: z.nullish(z.array(z.object({ role: text, message_id: text, parent_tool_use_id: text }))),
    num_turns: number,
    assistant_turn_count: number,
    max_turns_exhausted: flag,
    result_summary: z.nullish(z.object({ subtype: text })),
    token_usage: z.nullish(usage),
  });
  return z.object({
    task_id: z.string(),
    final_status: z.string(),
    agent_type: z.string(),
    variant_id: text,
    max_turns_exhausted: flag,
    iterations: z.nullish(z.array(exchange)),
    environment_info: z.nullish(z.object({ coder_eval: text, bedrock_model: text })),
    simulation: z.nullish(z.object({ simulator_model: text })),
    task_config: z.nullish(
      z.object({
        resolved: z.nullish(z.object({ agent: settings, run_limits: settings, sandbox: settings })),
        lineage: z.nullish(z.record(z.string(), z.object({ source: text }))),
      }),
    ),
  });
});

const summarySchema = lazy(() =>
  z.object({
    tasks_run: z.nullish(z.number()),
    skipped_tasks: z.array(z.object({ path: z.string(), reason: z.string() })),
  }),
);

const flagsSchema = lazy(() => z.object({ agent_type: z.nullish(z.string()) }));

/** A row's `task.json`. */
export type TaskRecord = z.infer<ReturnType<typeof recordSchema>>;
export type Exchange = NonNullable<TaskRecord["iterations"]>[number];

/** Each gives the file's content, or a text that says why it is of no use. */
export const parseRecord = (text: string) => parse(text, recordSchema(), "a record of coder-eval");
export const parseSummary = (text: string) => parse(text, summarySchema(), "the summary of a run");
export const parseFlags = (text: string) => parse(text, flagsSchema(), "the flags of a run");

function parse<T extends object>(text: string, schema: z.ZodMiniType<T>, what: string): T | string {
  let json: unknown;
  try {
    json = JSON.parse(withoutBom(text));
  } catch {
    return "is cut short, or is not JSON";
  }
  const { data, error } = schema.safeParse(json);
  const key = error?.issues[0]?.path.join(".");
  return data ?? `is not ${what}${key ? ` (${key} is missing or of another type)` : ""}`;
}

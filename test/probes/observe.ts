// A probe takes `{ run, harness, release }` and returns the cell that it sees, without note and evidence.

export const HONORED = { state: "honored" };

/** Thrown out of a probe whose task coder-eval refuses. */
export class Refusal extends Error {}

/** A run that got as far as a record, and ended in one of these statuses. Anything else is not evidence. */
export function finished(outcome, statuses = ["SUCCESS"]) {
  const { record, output } = outcome;
  if (!record) throw new (/Traceback/.test(output) ? Error : Refusal)(output);
  if (!statuses.includes(record.final_status))
    throw new Error(`${record.final_status}: ${record.error_message ?? output}`);
  return outcome;
}

/** The cell of a key that made no difference. */
export function ignored(key, { warnings }) {
  return { state: warnings.some((line) => line.includes(key)) ? "warned" : "silent" };
}

/** What the harness was sent in the first exchange, without the names that differ in every run. */
export function sentText({ sent }) {
  return JSON.stringify(sent[0].everything).replace(/(coder_eval_probe_|pi-session-|coder-eval-unknown-)\w+/g, "$1");
}

export const same = (left, right) => JSON.stringify(left) === JSON.stringify(right);

export async function filterAsync(items, test) {
  const passes = await Promise.all(items.map(test));
  return items.filter((_, index) => passes[index]);
}

export const isCapped = ({ record }) => record.iterations.some((exchange) => exchange.max_turns_exhausted);
export const toolNames = ({ record }) => record.iterations.flatMap(({ commands }) => commands.map((c) => c.tool_name));

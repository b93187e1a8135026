// A probe takes `{ run, harness, release }` and returns the cell that it sees, without looking at the matrix.
import { DONE } from "./script.ts";

/** Whether the model was sent this text in its first request. */
export const wasSent = ({ requests }, text) => requests[0].text.includes(text);

/** Whether the agent's last words are in the record. */
export const isFinished = ({ record }) => record.iterations.at(-1).agent_output.includes(DONE.text);

export const isFlagged = ({ record }) => record.iterations.some((exchange) => exchange.max_turns_exhausted);

/** The recorded call for the first step of this work, in a script that makes one call in each reply. */
export function callFor({ requests, calls }, work) {
  const made = requests.flatMap(({ steps }) => steps);
  if (made.length !== calls.length) throw new Error(`${made.length} calls were made, and ${calls.length} recorded.`);
  return calls[made.findIndex((step) => step.work === work)];
}

import type { Reason } from "./reasons.ts";

export const ASSUMED = "No run names the harnesses to compare, so all are compared. Choose some with --type.";

/** The table has no room for `agent.` and `run_limits.`, and no name needs them. */
export function labelOf(setting: string): string {
  return setting === "sandbox.driver" ? "driver: docker" : setting.replace(/^(?:agent|run_limits|sandbox)\./, "");
}

export function placeOf({ file, line }: Pick<Reason, "file" | "line">): string {
  return file === undefined ? "" : file.startsWith("<") ? file.slice(1, -1) : `${file}:${line}`;
}

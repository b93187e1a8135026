import type { Reason } from "./reasons.ts";

export const ASSUMED = "No run names the harnesses to compare, so all are compared. Choose some with --type.";

/** The table has no room for `agent.` and `run_limits.`, and no name needs them. */
export function labelOf(setting: string): string {
  return setting === "sandbox.driver" ? "driver: docker" : setting.replace(/^(?:agent|run_limits|sandbox)\./, "");
}

export function placeOf({ file, line }: Pick<Reason, "file" | "line">): string {
  if (file === undefined) return "";
  return file.startsWith("<") ? file.slice(1, -1) : line === undefined ? file : `${file}:${line}`;
}

export function causeOf({ setting, why }: Reason): string {
  return setting === "task" ? why : `${labelOf(setting)}: ${why}`;
}

/** The first files of a list, each whole on a line of its own so that it can be opened. */
export function someOf(files: readonly string[], room: number): string[] {
  return [
    ...files.slice(0, room).map((file) => `    ${file.replace(/[\r\n]/g, " ")}`),
    ...(files.length > room ? [`    and ${files.length - room} more`] : []),
  ];
}

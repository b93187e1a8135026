import type { Row } from "../../framework/dataset.ts";
import { awaitsRow } from "../../framework/rows.ts";
import type { Setting } from "../../framework/setting.ts";
import { toPlain } from "../../yaml/nodes.ts";
import { type Fix, set, unsafe } from "../fix.ts";

/** A text as it is graded; undefined where it is invalid or still waits for a row. */
export function knownText({ value }: Setting<string | null>): string | undefined {
  return typeof value === "string" && !awaitsRow(value) ? value : undefined;
}

/** The file has a `${row.x}` here, or somewhere inside. */
export function comesFromRow({ origin }: Setting): boolean {
  return awaitsRow(JSON.stringify(toPlain(origin.node)));
}

/** Opens a message about values that one row gave. */
export function inRow(row: Row | undefined, ...settings: Setting[]): string {
  return row && settings.some(comesFromRow) ? `In row ${row.id}: ` : "";
}

/** No fix where it would put one row's value in the place of `${row.x}`. */
export function rewrite(title: string, setting: Setting, value: unknown): Fix[] {
  return value === undefined || comesFromRow(setting) ? [] : [unsafe(title, set(setting, value))];
}

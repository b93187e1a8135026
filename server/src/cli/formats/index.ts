import type { Severity } from "../../project/project.ts";
import type { Workspace } from "../../project/workspace.ts";
import { concise } from "./concise.ts";
import { github } from "./github.ts";
import { json } from "./json.ts";
import type { Listing } from "./listing.ts";
import { pretty } from "./pretty.ts";
import { sarif } from "./sarif.ts";

export type Format = (listing: Listing, workspace: Workspace) => string;

export const FORMATS = { pretty, concise, json, github, sarif } satisfies Record<string, Format>;

export type FormatName = keyof typeof FORMATS;

/** The formats for programs list all findings, and the others no info. */
export function defaultLevelOf(format: FormatName): Severity {
  return format === "json" || format === "concise" ? "info" : "warning";
}

import type { LintResult } from "../../lint/lint.ts";
import type { Workspace } from "../../project/workspace.ts";
import { concise } from "./concise.ts";
import { github } from "./github.ts";
import { json } from "./json.ts";
import { pretty } from "./pretty.ts";
import { sarif } from "./sarif.ts";

export type Format = (result: LintResult, workspace: Workspace) => string;

export const FORMATS = { pretty, concise, json, github, sarif } satisfies Record<string, Format>;

export type FormatName = keyof typeof FORMATS;

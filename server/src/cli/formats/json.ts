import { lintReport } from "../../node/public-report.ts";
import type { Workspace } from "../../project/workspace.ts";
import type { Listing } from "./listing.ts";

export function json({ comparison, ...result }: Listing, workspace: Workspace): string {
  const since = comparison && { revision: comparison.revision, commit: comparison.commit, notes: comparison.notes };
  return `${JSON.stringify({ ...lintReport(result, workspace), since }, undefined, 2)}\n`;
}

import { lintReport } from "../../node/report.ts";
import { cwd } from "../terminal.ts";
import type { Listing } from "./listing.ts";

export function json({ comparison, ...result }: Listing): string {
  const since = comparison && { revision: comparison.revision, commit: comparison.commit, notes: comparison.notes };
  return `${JSON.stringify({ ...lintReport(result, cwd), since }, undefined, 2)}\n`;
}

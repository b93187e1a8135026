import { during, type Release } from "../../base/release.ts";
import type { BuiltInHarness } from "../fields/agent.ts";

interface Program {
  readonly name: string;
  /** Oldest first. There are several where coder-eval pins the version itself. */
  readonly versions: readonly { readonly since?: Release; readonly version: string }[];
}

/** The real programs that the matrix is held to. delegate has none: its model runs in its vendor's backend. */
export const PROGRAMS: Readonly<Partial<Record<BuiltInHarness, Program>>> = {
  "claude-code": { name: "Claude Code", versions: [{ version: "2.1.358" }] },
  codex: { name: "Codex", versions: [{ version: "0.173.0" }] },
  antigravity: {
    name: "Antigravity SDK",
    versions: [
      { version: "0.1.5" },
      { since: "0.8.7", version: "0.1.7" },
      { since: "0.11.7", version: "0.1.8" },
      { since: "0.12.7", version: "0.1.18" },
      { since: "0.12.10", version: "0.1.20" },
    ],
  },
  opencode: { name: "OpenCode", versions: [{ version: "1.19.5" }] },
  pi: { name: "Pi", versions: [{ version: "1.11.0" }] },
};

/** The name and version of the program that a harness is tried with in a release. */
export function programOf(harness: string, release: Release): string | undefined {
  const program = PROGRAMS[harness as BuiltInHarness];
  return program && `${program.name} ${program.versions.findLast((range) => during(release, range))?.version}`;
}

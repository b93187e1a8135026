import type { ChangesOptions } from "../review.ts";
import { formatOption, type Session, withSharedOptions } from "../session.ts";

export function addChangesCommand({ program }: Session): void {
  withSharedOptions(program.command("changes"))
    .description("show what a change does to the resolved tasks, and which of them to run again")
    .argument("<revision>", "a branch or commit; the files on disk are compared with its merge base with HEAD")
    .argument("[paths...]", "the tasks to look at (default: those under the working folder)")
    .addOption(formatOption("pretty", "markdown", "json", "paths"))
    .action(async (revision: string, paths: string[], options: ChangesOptions) => {
      const { printChanges } = await import("../review.ts");
      printChanges(revision, paths, options);
    });
}

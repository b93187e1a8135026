import { Option } from "commander";
import { disk } from "../../node/disk.ts";
import type { Session } from "../session.ts";

export function addLspCommand({ program }: Session): void {
  program
    .command("lsp")
    .description("run the language server, for an editor")
    .option("--stdio", "talk over standard input and output (the default)")
    // Some clients append this. The protocol library reads it, and exits when that process has gone.
    .addOption(new Option("--clientProcessId <pid>").hideHelp())
    .action(async () => {
      // Loaded here, so that the other commands do not pay for it.
      const { serve } = await import("../../lsp/server.ts");
      // Left alone, V8 lets the garbage of each edit pile up to twice the memory. docs/speed.md has the figures.
      (await import("node:v8")).setFlagsFromString("--optimize-for-size");
      serve(process.stdin, process.stdout, disk);
    });
}

import { Option } from "commander";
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
      const { serveOverStdio } = await import("../../lsp/server.ts");
      serveOverStdio();
    });
}

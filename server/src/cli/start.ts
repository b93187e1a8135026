// What dist/program.mjs runs: a command, or a helper thread of one.
import { AS_THREAD, runAsThread } from "../node/check-ahead.ts";
import { main } from "./main.ts";
import { Exit } from "./session.ts";
import { printError } from "./terminal.ts";

async function runCommand(args: readonly string[]): Promise<void> {
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    // A reader such as `head` may close the pipe early.
    if (error.code === "EPIPE") return;
    printError(`The output cannot be written: ${error.message}`);
    process.exit(Exit.failed);
  });
  process.exitCode = await main(args);
}

const args = process.argv.slice(2);
if (args[0] === AS_THREAD) runAsThread();
else runCommand(args);

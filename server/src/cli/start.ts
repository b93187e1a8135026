import { tuneEngine } from "../node/engine-flags.ts";
import { runSecondThread, SECOND_THREAD } from "../node/second-thread.ts";
import { main } from "./main.ts";

// For the build, which takes the bytecode.
export { tuneEngine };

/** Resolves to true once all the work is done and written, and to false where the process has to live on. */
export async function start(args: readonly string[]): Promise<boolean> {
  if (args[0] === SECOND_THREAD) return runSecondThread().then(() => false);
  // A reader such as `head` may close the pipe early.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
  process.exitCode = await main(args);
  if (args[0] === "lsp") return false;
  for (const stream of [process.stdout, process.stderr]) await new Promise((flushed) => stream.write("", flushed));
  return true;
}

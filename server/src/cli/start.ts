import { tuneEngine } from "../node/engine-flags.ts";
import { runSecondThread, SECOND_THREAD } from "../node/second-thread.ts";
import { main } from "./main.ts";

// For the build, which takes the bytecode.
export { tuneEngine };

export async function start(args: readonly string[]): Promise<void> {
  if (args[0] === SECOND_THREAD) return runSecondThread();
  tuneEngine("alone");
  // A reader such as `head` may close the pipe early.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
  process.exitCode = await main(args);
}

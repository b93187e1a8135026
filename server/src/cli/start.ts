import { setFlagsFromString } from "node:v8";
import { main } from "./main.ts";

export async function start(args: readonly string[]): Promise<void> {
  // A lint is over in a second. Without inlining, V8's optimised code is ready in time to be of use.
  setFlagsFromString("--no-turbo-inlining");
  // A reader such as `head` may close the pipe early.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
  process.exitCode = await main(args);
}

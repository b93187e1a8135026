// Preloaded into the command, so that it starts a thread on a small machine too.
require("node:os").availableParallelism = () => 4;
require("node:module").syncBuiltinESMExports();

// The command does without a thread that fails, so only a witness can tell that one worked.
process.on("worker", (thread) => {
  thread.once("message", () => console.error("A thread answered."));
  thread.on("error", (error) => console.error(error));
});

import type { Session } from "../session.ts";

export function addLearnCommand({ program }: Session): void {
  program
    .command("learn")
    .description("ask the installed coder-eval for its fields and harnesses, and write task-lint-release.json")
    .option("--python <path>", "the Python, or the virtual environment, that has coder-eval")
    .option("--config <file>", "the config to write it beside, in place of the nearest task-lint.yaml")
    .action(async (options: { python?: string; config?: string }) => {
      const { runLearn } = await import("../learn-step.ts");
      runLearn(options.python, options.config);
    });
}

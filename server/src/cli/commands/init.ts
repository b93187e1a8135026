import { countOf } from "../../base/words.ts";
import { disk, hereWith } from "../../node/disk.ts";
import { writeWhole } from "../../node/write-whole.ts";
import { describePin } from "../formats/summary.ts";
import { flagsOf, type Session, type SharedOptions, withSharedOptions } from "../session.ts";
import { inert, print, relativePath } from "../terminal.ts";

export function addInitCommand({ program }: Session): void {
  withSharedOptions(program.command("init"))
    .description("write task-lint.yaml from the tasks, Makefiles, justfiles, scripts and workflows here")
    .action(async (options: SharedOptions) => {
      const { draftConfig } = await import("../../features/init/init.ts");
      const { file, text, pin, tasks, experiments, runs, guesses } = draftConfig(disk, hereWith(flagsOf(options)));
      writeWhole([{ file, before: undefined, after: text }]);
      const lines = [
        `Wrote ${relativePath(file)}: ${countOf(tasks, "task")}, ${countOf(experiments, "experiment")}, ${countOf(runs, "run")}.`,
        `coder-eval ${describePin(pin)}.`,
        ...(runs === 0 ? ["No launch could be read. Fill in runs, so that tasks are checked as you run them."] : []),
        ...(guesses > 0 ? [`Check the ${countOf(guesses, "line")} marked GUESS.`] : []),
        "Next: task-lint shows the findings, and task-lint --update-baseline accepts today's.",
      ];
      print(`${lines.map(inert).join("\n")}\n`);
    });
}

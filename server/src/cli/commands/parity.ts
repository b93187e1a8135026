import { parity } from "../../features/parity/parity.ts";
import { renderParity } from "../../features/parity/render.ts";
import { openWorkspace } from "../../lint/lint.ts";
import { disk, hereWith } from "../../node/disk.ts";
import { flagsOf, formatOption, type Session, type SharedOptions, withSharedOptions } from "../session.ts";
import { inert, print, printJson } from "../terminal.ts";

export function addParityCommand({ program }: Session): void {
  withSharedOptions(program.command("parity"))
    .description("show what each harness really gets: the release's matrix, a task's table, or a folder's verdicts")
    .argument("[path]", "a task, an experiment or a folder (default: none, which shows the matrix)")
    .addOption(formatOption("pretty", "json"))
    .action((path: string | undefined, options: SharedOptions & { readonly format: string }) => {
      const report = parity(openWorkspace(disk, hereWith(flagsOf(options))), path);
      if (options.format === "json") printJson(report);
      else print(renderParity(report).split("\n").map(inert).join("\n"));
    });
}

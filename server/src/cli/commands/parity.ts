import { UsageError } from "../../base/errors.ts";
import { parity } from "../../features/parity/parity.ts";
import { renderParity } from "../../features/parity/render.ts";
import { openWorkspace } from "../../lint/lint.ts";
import { disk, hereWith } from "../../node/disk.ts";
import { writeWhole } from "../../node/write-whole.ts";
import { givenPath, type Workspace } from "../../project/workspace.ts";
import { flagsOf, formatOption, type Session, type SharedOptions, withSharedOptions } from "../session.ts";
import { inert, print, printJson } from "../terminal.ts";

interface ParityOptions extends SharedOptions {
  readonly format: string;
  readonly fair?: string;
}

export function addParityCommand({ program }: Session): void {
  withSharedOptions(program.command("parity"))
    .description("show what each harness really gets: the release's matrix, a task's table, or a folder's verdicts")
    .argument("[path]", "a task, an experiment or a folder (default: none, which shows the matrix)")
    .option("--fair <file>", "write a new experiment under which the harnesses get the same task")
    .addOption(formatOption("pretty", "json"))
    .action(async (path: string | undefined, options: ParityOptions) => {
      const workspace = openWorkspace(disk, hereWith(flagsOf(options)));
      const isJson = options.format === "json";
      if (options.fair !== undefined) await writeFair(workspace, path, options.fair, isJson);
      else if (isJson) printJson(parity(workspace, path));
      else printText(renderParity(parity(workspace, path)));
    });
}

async function writeFair(workspace: Workspace, path: string | undefined, file: string, isJson: boolean): Promise<void> {
  if (path === undefined) throw new UsageError("Name the tasks too: task-lint parity PATH --fair FILE.");
  if (file === "" || file.endsWith("/"))
    throw new UsageError("--fair takes the name of a new file, such as fair.yaml.");
  const newFile = (name: string): string => {
    const absolute = givenPath(workspace, name);
    if (disk.kind(absolute)) throw new UsageError(`${name} exists already, and --fair never overwrites.`);
    return absolute;
  };
  const experiment = newFile(file);
  const { draftFair, experimentText, renderFair, shellLineOf } = await import("../../features/parity/fair/index.ts");
  const draft = draftFair(workspace, path, file);
  const { fair } = draft;
  const line = fair.tasks.length > 0 ? shellLineOf(fair, fair.tasks.length, fair.experiment) : undefined;
  // The verdicts are those without the new file, which `parity` might take for one of the suite's experiments.
  const json = isJson && { ...parity(workspace, path), fair };
  if (line)
    writeWhole([
      ...(line.list ? [{ file: newFile(line.list.file), before: undefined, after: line.list.text }] : []),
      { file: experiment, before: undefined, after: experimentText(draft, line) },
    ]);
  if (json) printJson(json);
  else printText(renderFair(draft, line));
  if (!line) throw new UsageError(`No task can be made fair, so ${file} was not written.`);
}

function printText(text: string): void {
  print(text.split("\n").map(inert).join("\n"));
}

import { resolveTask } from "../../features/resolve.ts";
import { describeRefusal, renderResolution } from "../../features/resolve-text.ts";
import { openWorkspace } from "../../lint/lint.ts";
import { disk, hereWith } from "../../node/disk.ts";
import { resolveReport } from "../../node/public-report.ts";
import { Exit, flagsOf, formatOption, type Session, type SharedOptions, withSharedOptions } from "../session.ts";
import { cwd, inert, print, printError, relativePath } from "../terminal.ts";

interface Options extends SharedOptions {
  readonly format: "pretty" | "json";
}

export function addResolveCommand(session: Session): void {
  withSharedOptions(session.program.command("resolve"))
    .description("show a task as coder-eval resolves it, and where each value comes from")
    .argument("<task>", "a task file")
    .addOption(formatOption("pretty", "json"))
    .action((path: string, options: Options) => {
      const workspace = openWorkspace(disk, { ...hereWith(flagsOf(options)), environment: process.env });
      const isJson = options.format === "json";
      const resolution = resolveTask(workspace, path, isJson ? {} : { maxRows: 1, keepsVariables: true });
      if (isJson) print(stringifyExactly(resolveReport(resolution, cwd)));
      else if (resolution.runs.length > 0)
        print(renderResolution({ ...resolution, refusals: [] }, relativePath).text.replace(/[^\n]+/g, inert));
      for (const refusal of resolution.refusals) printError(describeRefusal(refusal, relativePath));
      session.exitCode = resolution.refusals.length > 0 ? Exit.errors : Exit.clean;
    });
}

/** `JSON.stringify` cannot write a bigint, so each passes through it as a text that no task can foresee. */
function stringifyExactly(value: unknown): string {
  const mark = crypto.randomUUID();
  const text = JSON.stringify(value, (_, part) => (typeof part === "bigint" ? `${mark}${part}` : part), 2);
  return `${text.replace(new RegExp(`"${mark}(-?\\d+)"`, "g"), "$1")}\n`;
}

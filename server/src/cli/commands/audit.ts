import { createReadStream } from "node:fs";
import { audit } from "../../features/audit/audit.ts";
import { renderMarkdown, renderText } from "../../features/audit/render.ts";
import { reportOf } from "../../features/audit/report.ts";
import { openWorkspace } from "../../lint/lint.ts";
import { disk, hereWith } from "../../node/disk.ts";
import { Exit, flagsOf, formatOption, type Session, type SharedOptions } from "../session.ts";
import { colors, inert, print, printJson, relativePath } from "../terminal.ts";

const ROWS_BETWEEN_UPDATES = 50;

export function addAuditCommand(session: Session): void {
  session.program
    .command("audit")
    .description("tell from finished runs which rows were capped, and whether the budgets were comparable")
    .argument("<run-dirs...>", "the folders that coder-eval run wrote, or a folder that holds them")
    .addOption(formatOption("pretty", "markdown", "json"))
    .option("--coder-eval <version>", "the release of records that name none")
    .option("--config <file>", "the config that declares custom harnesses, in place of the nearest task-lint.yaml")
    .action(async (folders: string[], options: SharedOptions & { readonly format: string }) => {
      const result = await audit(openWorkspace(disk, hereWith(flagsOf(options))), folders, {
        files: disk,
        stream: (path) => createReadStream(path, "utf8"),
        shown: relativePath,
        onProgress(done, all) {
          if (done % ROWS_BETWEEN_UPDATES === 0) showStatus(`Reading row ${done + 1} of ${all}`);
        },
      }).finally(() => showStatus(""));
      const render = options.format === "markdown" ? renderMarkdown : renderText;
      if (options.format === "json") printJson(result);
      else print(render(reportOf(result), { clean: inert, strong: colors.bold }));
      session.exitCode = result.confounded.length > 0 ? Exit.errors : Exit.clean;
    });
}

/** Replaces the terminal's last line. */
function showStatus(text: string): void {
  if (process.stderr.isTTY && process.env.TERM !== "dumb") process.stderr.write(`\r\x1b[K${text}`);
}

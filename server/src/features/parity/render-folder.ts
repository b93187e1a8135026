import { groupBy, unique } from "../../base/collections.ts";
import { countOf, listOf } from "../../base/words.ts";
import { hanging, paragraph } from "../text-layout.ts";
import type { FolderReport } from "./parity.ts";
import { byFrequency, reasonsOf, type TaskReason, tasksOf } from "./reasons.ts";
import { ASSUMED, causeOf, placeOf, someOf } from "./wording.ts";

/** The files that a folder's report has room to name, shared among its reasons. */
const FILES_NAMED = 40;

export function folderBlocks(report: FolderReport): string[][] {
  const { releases, tasks, comparable, notComparable, notCompared, fromDefault } = report;
  const isOwn = ({ task, file }: TaskReason): boolean => file === task || file === undefined;
  const all = reasonsOf(notComparable);
  const [own, shared] = [all.filter(isOwn), all.filter((reason) => !isOwn(reason))];
  const causes = byFrequency(own, causeOf);
  const skipped = [...groupBy(notCompared, ({ why }) => why)];
  const room = Math.max(2, Math.floor(FILES_NAMED / (causes.length + skipped.length + 1)));
  const named = (files: readonly string[]): string[] => someOf(files, room);
  const section = (title: string, lines: readonly string[]): string[] => (lines.length > 0 ? [title, ...lines] : []);
  const counted = (mark: string, text: string, group: readonly TaskReason[]): string[] =>
    hanging(`${mark} `, `${text} (${countOf(tasksOf(group).length, "task")})`);
  const blocks = [
    section("Set for many tasks at once:", [
      ...byFrequency(shared, (reason) => `${causeOf(reason)}, set at ${placeOf(reason)}`).flatMap(([text, group]) =>
        counted("!", text, group),
      ),
      ...named(tasksOf(shared)),
    ]),
    section(
      "Set in the tasks:",
      causes.flatMap(([text, group]) => [
        ...counted("!", text, group),
        ...named(unique(group.map((reason) => placeOf(reason) || reason.task))),
      ]),
    ),
    section(
      "Not compared:",
      skipped.flatMap(([why, group]) => [
        `- ${why} (${countOf(group.length, "task")})`,
        ...named(group.map(({ file }) => file)),
      ]),
    ),
    section(
      "Set by coder-eval's packaged default, and not counted against a task:",
      byFrequency(reasonsOf(fromDefault), causeOf).flatMap(([text, group]) => counted("~", text, group)),
    ),
  ];
  const isCut = blocks.some((lines) => lines.some((line) => /^ {4}and \d+ more$/.test(line)));
  const leftOut = notCompared.length > 0 ? `, ${notCompared.length} not compared` : "";
  return [
    ...blocks,
    [
      `${countOf(tasks, "task")} on coder-eval ${listOf(releases)}: ${notComparable.length} not comparable, ${comparable.length} comparable${leftOut}.`,
      ...paragraph(report.assumesHarnesses && ASSUMED),
      ...paragraph(all.length > 0 && "--fair FILE writes an experiment that ends the differences where it can."),
      ...paragraph(isCut && "Name a task for its table, or use --format json for the whole list."),
    ],
  ];
}

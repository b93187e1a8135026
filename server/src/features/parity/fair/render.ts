import { groupBy, unique } from "../../../base/collections.ts";
import { countOf, listOf } from "../../../base/words.ts";
import { escaped } from "../../../yaml/edit-write.ts";
import { hanging, paragraph } from "../../text-layout.ts";
import { byFrequency, reasonsOf, type TaskReason, tasksOf } from "../reasons.ts";
import { joined } from "../render.ts";
import { ASSUMED, causeOf, labelOf, placeOf, someOf } from "../wording.ts";
import type { Weight } from "./ceiling.ts";
import type { ShellLine } from "./command.ts";
import type { Fair, FairDraft } from "./fair.ts";

/** The files that the report has room to name, shared among the reasons for leaving a task out. */
const FILES_NAMED = 15;
/** The characters of a command line. Linux takes twice what macOS does. */
const LONGEST_COMMAND = { linux: 1_000_000, windows: 32_000 };

/** `line` is undefined where no task is kept, and so nothing is written. */
export function renderFair(draft: FairDraft, line: ShellLine | undefined): string {
  const { fair, caveat } = draft;
  if (!line)
    return joined([leftOutLines(fair, "--format json lists them all."), paragraph(draft.assumesHarnesses && ASSUMED)]);
  return joined([
    headLines(draft),
    changeLines(draft),
    leftOutLines(fair, `The end of ${fair.experiment} lists them all.`),
    ceilingLines(fair),
    launchLines(draft, line),
    paragraph(caveat ?? false),
  ]);
}

/** The experiment, with the command and the tasks that are left out as comments, since the report is printed only once. */
export function experimentText({ text, fair: { leftOut } }: FairDraft, line: ShellLine): string {
  const comment = (each: string): string =>
    `# ${(!each.includes("\n") && escaped(each, "block")) || escaped(each, "double")}\n`;
  const head = ["Written by task-lint parity --fair. It is fair to the tasks of this command:", `  ${line.text}`];
  const tail = leftOut.map(({ file, reasons }) => `  ${file} (${reasons.map(causeOf).join("; ")})`);
  return [...head.map(comment), text, ...(tail.length > 0 ? ["\n", ...["Left out:", ...tail].map(comment)] : [])].join(
    "",
  );
}

function headLines({ fair, release, assumesHarnesses, isGuessed, otherExperiments }: FairDraft): string[] {
  const { experiment, builtOn, variants, tasks, leftOut } = fair;
  const harnesses = listOf(unique(variants.map(({ harness }) => harness)));
  const share = `${tasks.length} of ${countOf(tasks.length + leftOut.length, "task")}`;
  const [other] = otherExperiments;
  return [
    `Wrote ${experiment}, built on ${builtOn ?? "coder-eval's packaged default"}.`,
    `On coder-eval ${release} it makes ${share} the same on ${harnesses}.`,
    assumesHarnesses && ASSUMED,
    isGuessed && "The run is marked guessed, so check that these are its tasks.",
    other !== undefined && `To build on one of your experiments, such as ${other}, name it with -e.`,
  ].flatMap(paragraph);
}

function changeLines({ fair, withOwnAgent, openOnHost }: FairDraft): string[] {
  const changes = [
    `The variants are ${listOf(fair.variants.map(({ id }) => id))}.${withOwnAgent > 0 ? ` They replace the type or model of ${countOf(withOwnAgent, "task")}.` : ""}`,
    ...fair.changes.map(({ summary, ends }) => {
      const differences = [...groupBy(ends, ({ why }) => why)].map(
        ([why, group]) => `${listOf(group.map(({ setting }) => labelOf(setting)))}: ${why}`,
      );
      return `${differences.join("; ")}. ${summary}`;
    }),
    ...(openOnHost > 0 ? [`Without a container, full access is to the host (${countOf(openOnHost, "task")}).`] : []),
    ...Object.keys(fair.env).map(
      (name) => `${name} is passed to the containers, whose root user is refused full access without it.`,
    ),
  ];
  return ["Changed:", ...changes.flatMap((text) => hanging("- ", text))];
}

function leftOutLines({ leftOut }: Fair, whereAllAre: string): string[] {
  if (leftOut.length === 0) return [];
  const isOwn = ({ task, file }: TaskReason): boolean => file === task || file === undefined;
  const causes = byFrequency(reasonsOf(leftOut), (reason) =>
    isOwn(reason) ? causeOf(reason) : `${causeOf(reason)}, set in ${placeOf(reason)}`,
  );
  const room = Math.max(1, Math.floor(FILES_NAMED / causes.length));
  const placesOf = (group: readonly TaskReason[]): string[] =>
    unique(group.map((reason) => (isOwn(reason) && placeOf(reason)) || reason.task));
  const isCut = causes.some(([, group]) => placesOf(group).length > room);
  return [
    `Left out, ${countOf(leftOut.length, "task")}:`,
    ...causes.flatMap(([cause, group]) => [
      ...hanging("- ", `${cause} (${countOf(tasksOf(group).length, "task")})`),
      ...someOf(placesOf(group), room),
    ]),
    ...paragraph(isCut && whereAllAre),
  ];
}

function ceilingLines({ ceiling, heaviest, tasks }: Fair): string[] {
  const { rows, seconds, rowsWithTimeout, dollars, rowsWithBudget } = ceiling;
  const limit = (amount: string, limited: number, key: string): string => {
    if (limited === 0) return `No row has a ${key}.`;
    return limited === rows ? `${amount}.` : `${amount} for ${countOf(limited, "row")}. The others have no ${key}.`;
  };
  const share = (task: Weight): string =>
    [countOf(task.rows, "row"), ...(task.seconds > 0 ? [durationOf(task.seconds)] : [])].join(", ");
  // Among tasks of one weight, none weighs most.
  const heavy = heaviest.filter((task) => task.seconds * tasks.length > seconds || task.rows * tasks.length > rows);
  const late = rowsWithBudget > 0 ? " It is checked after each exchange, so a row can pass it." : "";
  return [
    `Ceiling: ${countOf(rows, "row")}.`,
    ...hanging("- Time: ", limit(`${durationOf(seconds)}, one row at a time`, rowsWithTimeout, "timeout")),
    ...hanging("- Cost: ", limit(`$${dollars.toFixed(2)} by max_usd`, rowsWithBudget, "max_usd") + late),
    ...(heavy.length > 0 ? ["- These weigh most:"] : []),
    ...someOf(
      heavy.map((task) => `${task.file} (${share(task)})`),
      heavy.length,
    ),
  ];
}

function durationOf(seconds: number): string {
  if (seconds < 3600) return countOf(Math.ceil(seconds / 60), "minute");
  return countOf(seconds < 36_000 ? Math.ceil(seconds / 360) / 10 : Math.ceil(seconds / 3600), "hour");
}

function launchLines({ fair: { variants, experiment, command }, os }: FairDraft, { text, list }: ShellLine): string[] {
  const open = variants.filter(({ model }) => model === null).map(({ id }) => id);
  const which = open.length === variants.length ? "each variant" : listOf(open);
  const models =
    open.length > 0
      ? `The models are yours to fill in: set one for ${which} in ${experiment}.`
      : `The models are the run's own, and yours to change in ${experiment}.`;
  return [
    ...paragraph(`${models} Then run this, without --type or --model:`),
    `  ${text}`,
    ...paragraph(list !== undefined && `The tasks are listed in ${list.file}.`),
    ...paragraph(
      command.join(" ").length > LONGEST_COMMAND[os] &&
        "That many paths may not fit in one command. If the system refuses it, run the tasks in several parts.",
    ),
  ];
}

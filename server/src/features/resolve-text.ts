// A resolution as YAML for people, for the terminal and for the editor's tab.

import { formatKeyPath, type KeyPath } from "../base/key-path.ts";
import { countOf } from "../base/words.ts";
import { isRealFile } from "../project/location.ts";
import { block, inline } from "../yaml/edit-write.ts";
import { joinLines, type LinkedText, type Phrase } from "./linked-text.ts";
import type { Resolution, ResolvedRun, ResolveRefusal, ValueOrigin } from "./resolve.ts";

/** Turns an absolute path into the one that the reader knows. */
type ShowPath = (file: string) => string;

interface Line {
  readonly text: string;
  /** Where the value comes from, unless that is the task. */
  readonly source?: Phrase;
}

const COMMENT_COLUMN = 32;

const LAYERS: Record<ValueOrigin["layer"], string> = {
  default: "packaged default",
  "experiment-defaults": "experiment",
  task: "task",
  variant: "variant",
  cli: "run",
  mutation: "prompt mutation",
};

/** A document for each run. It shows the first dataset row, and leaves out defaults that are null or lists. */
export function renderResolution(resolution: Resolution, showPath: ShowPath): LinkedText {
  const { rows, runs, refusals } = resolution;
  const documents = runs
    .filter(({ row }) => row === runs[0]?.row)
    .flatMap((run) => [
      [],
      headingOf(run, rows, showPath),
      ...entryLines(shownConfig(run), [], run).map(({ text, source }) =>
        source ? [`${text.padEnd(COMMENT_COLUMN)} # `, source] : [text],
      ),
    ]);
  return joinLines([
    ...prefaceOf(resolution, showPath),
    ...refusals.map((refusal) => [
      "# Refused: ",
      linkTo(refusal.file, refusal.start.line, describeRefusal(refusal, showPath)),
    ]),
    ...documents,
  ]);
}

export function describeRefusal({ file, start, message, rule }: ResolveRefusal, showPath: ShowPath): string {
  return `${isRealFile(file) ? `${showPath(file)}:${start.line}:${start.column}` : file}: ${message} [${rule}]`;
}

function prefaceOf({ file, release, runs, caveat, doubts = [] }: Resolution, showPath: ShowPath): Phrase[][] {
  const isExperiment = runs.some(({ experiment }) => experiment === file);
  const name = linkTo(file, 1, showPath(file));
  const config = runs
    .flatMap(({ origin }) => Object.values(origin))
    .find(({ layer, line }) => layer === "cli" && line)?.file;
  return [
    isExperiment
      ? ["# What ", name, ` gives a task that sets nothing, on coder-eval ${release}.`]
      : ["# ", name, ` as coder-eval ${release} resolves it. A value without a comment is the task's own.`],
    ...(caveat ? [[comment(`# ${caveat}`)]] : []),
    ...doubts.map((doubt) => [
      "# Perhaps refused: ",
      linkTo(doubt.file, doubt.start.line, describeRefusal(doubt, showPath)),
    ]),
    ...(config ? [["# The runs are those of ", linkTo(config, 1, showPath(config)), "."]] : []),
  ];
}

function headingOf(run: ResolvedRun, rows: number | null, showPath: ShowPath): Phrase[] {
  const { experiment, variant, harness, row, launch } = run;
  const sample = row === null ? "" : `, row ${row} (${countOf(rows ?? 0, "row")} in all)`;
  return [
    comment(`--- # ${launch.name === undefined ? "" : `run ${launch.name}: `}`),
    experiment === null ? "no experiment" : linkTo(experiment, 1, showPath(experiment)),
    comment(`, variant ${variant}, on ${harness}${sample}`),
  ];
}

/** A model that the run replaces is never used, so it is not shown. */
function shownConfig({ config, launch }: ResolvedRun): object {
  return launch.hidesModel ? { ...config, agent: { ...(config.agent as object), model: "(not known)" } } : config;
}

/** The heading names the experiment and the preface the config, so a comment needs only the line. */
function sourceOf(key: string, origin: ValueOrigin | undefined, { launch }: ResolvedRun): Phrase | undefined {
  const isFlag = origin?.layer === "cli" && origin.line === null;
  if (key === "agent.model" && (launch.hidesModel || (isFlag && launch.modelFromCli))) return "from --model";
  if (isFlag) return "from the command line";
  if (!origin) return "default";
  const { layer, file, line } = origin;
  if (layer === "task") return undefined;
  return line === null ? LAYERS[layer] : linkTo(file, line, `${LAYERS[layer]}, line ${line}`);
}

function linkTo(file: string, line: number, text: string): Phrase {
  return isRealFile(file) ? { text: comment(text), file, line } : comment(text);
}

function comment(text: string): string {
  return text.replace(/[\r\n\x85\u2028\u2029]/g, " ");
}

function entryLines(mapping: object, path: KeyPath, run: ResolvedRun): Line[] {
  return Object.entries(mapping).flatMap(([key, value]) =>
    valueLines(`${inline(key, false)}:`, value, [...path, key], run),
  );
}

/** `lead` is a key with its colon, or the dash of an item. */
function valueLines(lead: string, value: unknown, path: KeyPath, run: ResolvedRun): Line[] {
  const name = formatKeyPath(path);
  const origin = Object.hasOwn(run.origin, name) ? run.origin[name] : undefined;
  if (origin || typeof value !== "object") {
    const { head, body } = Array.isArray(value) ? { head: ` ${inline(value, false)}`, body: [] } : block(value, 2);
    const source = sourceOf(name, origin, run);
    return origin || lead !== "-" ? [{ text: lead + head, source }, ...body.map((text) => ({ text }))] : [];
  }
  if (value === null) return [];
  const inner = Array.isArray(value)
    ? value.flatMap((item, index) => valueLines("-", item, [...path, index], run))
    : entryLines(value, path, run);
  const [first, ...rest] = inner.map((line) => ({ ...line, text: line.text && `  ${line.text}` }));
  if (!first) return [];
  return lead === "-" ? [{ ...first, text: `-${first.text.slice(1)}` }, ...rest] : [{ text: lead }, first, ...rest];
}

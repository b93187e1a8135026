import { groupBy, unique } from "../../base/collections.ts";
import { formatKeyPath } from "../../base/key-path.ts";
import type { State } from "../../framework/matrix/cells.ts";
import { FEATURES, pathOfFeature } from "../../framework/matrix/features.ts";
import type { Feature } from "../../framework/matrix/matrix.ts";
import type { Layer, Origin } from "../../framework/origin.ts";
import type { Effect, Refusal } from "../../framework/problem.ts";
import type { Setting } from "../../framework/setting.ts";
import type { Subject } from "../../project/subject.ts";
import { toolIn } from "../../rules/parity/tool-calls.ts";
import { toolNeverReported } from "../../rules/parity/tool-never-reported.ts";
import type { HarnessPlan } from "../../rules/scopes.ts";
import { shortValue } from "../short-value.ts";
import { contextOf, type Outcome, outcomeOf, UNKNOWN } from "./outcomes.ts";
import { traitsFeltIn } from "./traits.ts";
import type { Viewpoint } from "./viewpoint.ts";

export interface ParityCell {
  readonly harness: string;
  readonly state: State;
  readonly gets: string;
  /** What this harness loses, in a few words. */
  readonly loss?: string;
  /** The same in a sentence, from the matrix or from the loader. */
  readonly note?: string;
  /** The first later release in which the harness honors the setting. */
  readonly honoredFrom?: string;
  readonly source?: { readonly layer: Layer; readonly file: string; readonly line: number };
}

/**
 * - `differs`: the harnesses are not given the same task.
 * - `default`: they differ on a value that only coder-eval's packaged default sets.
 * - `chosen`: they are given different models, as a comparison of harnesses has to.
 * - `unknown`: nothing is known to differ, and something is not known.
 */
export type Verdict = "same" | "differs" | "default" | "chosen" | "unknown";

export interface ParityRow {
  readonly setting: string;
  readonly differs: boolean;
  readonly verdict: Verdict;
  readonly cells: readonly ParityCell[];
}

export interface Answer extends Outcome, Pick<ParityCell, "note" | "honoredFrom"> {
  readonly origin?: Origin;
}

const NOT_SET: Answer = { state: "unused", gets: "not set" };
/** For a harness that is not there, or is `none`. It has no part in a row's verdict. */
const NO_AGENT: Answer = { state: "unused", gets: "-" };
const FROM_EXPERIMENT: Answer = { state: "unused", gets: "set by each experiment" };
const NEVER_SEEN = "never seen";
const INVALID: Answer = { state: "unknown", gets: "invalid", loss: "invalid" };
const STOPPED: Partial<Record<Effect, string>> = { skipped: "skipped", aborts: "run aborts", "setup-error": "ERROR" };

/** A row for each setting that one of the plans has, with a cell for each plan. */
export function rowsOf(subject: Subject, plans: readonly HarnessPlan[], view: Viewpoint): ParityRow[] {
  const row = (setting: string, answer: (plan: HarnessPlan) => Answer): ParityRow =>
    rowOf(setting, plans, answer, view);
  const start = row("task", (plan) => startOn(plan, subject));
  const prompt = row("initial_prompt", promptOn);
  return [
    ...(start.cells.some(({ loss }) => loss) ? [start] : []),
    ...(prompt.differs ? [prompt] : []),
    ...FEATURES.flatMap((feature) => featureRow(feature, subject, plans, view) ?? []),
    ...traitsFeltIn(subject, plans).map(([name, answer]) => row(name, answer)),
    ...toolFilters(subject).map(([name, answer]) => row(`tool_name: ${name}`, answer)),
  ];
}

/** Undefined where no plan uses the feature. */
export function featureRow(
  feature: Feature,
  subject: Subject,
  plans: readonly HarnessPlan[],
  view: Viewpoint,
): ParityRow | undefined {
  if (!plans.some((plan) => isInUse(feature, plan))) return undefined;
  return rowOf(formatKeyPath(pathOfFeature(feature)), plans, (plan) => featureOn(feature, plan, subject, view), view);
}

function rowOf(
  setting: string,
  plans: readonly HarnessPlan[],
  answer: (plan: HarnessPlan) => Answer,
  { shown }: Viewpoint,
): ParityRow {
  const answers = plans.map(answer);
  const verdict = verdictOf(setting, answers);
  const cells = answers.map(({ effect, origin, ...cell }, index) => ({
    harness: plans[index]?.harness ?? "",
    ...cell,
    source: origin && { layer: origin.layer, file: shown(origin.source.path), line: lineOf(origin) },
  }));
  return { setting, differs: verdict !== "same" && verdict !== "unknown", verdict, cells };
}

function verdictOf(setting: string, all: readonly Answer[]): Verdict {
  const answers = all.filter((answer) => answer !== NO_AGENT);
  const known = answers.filter(({ state }) => state !== "unknown");
  if (unique(known.map(({ effect, gets }) => JSON.stringify(effect ?? gets))).length <= 1)
    return known.length < answers.length && answers.length > 1 ? "unknown" : "same";
  if (setting === "agent.model") return known.some(({ loss }) => loss) ? "differs" : "chosen";
  return answers.every(({ origin }) => origin?.layer === "default") ? "default" : "differs";
}

export function lineOf({ source, span }: Origin): number {
  return source.lines.position(span.start).line;
}

function startOn(plan: HarnessPlan, subject: Subject): Answer {
  const refusals = [...subject.refusals, ...plan.run.experiment.refusals, ...plan.refusals];
  // A plugin that we were not told of may add the harness, and a newer release may take what the known one refuses.
  const isUnsure = (each: Refusal): boolean => each.kind === "unknown-harness" || subject.framework.mayAccept(each);
  const stopping = refusals.filter(({ effect }) => STOPPED[effect]);
  const refusal =
    stopping.find((each) => !isUnsure(each)) ??
    stopping.find(({ kind, harness }) => harness || kind === "unknown-harness");
  const gets = refusal && STOPPED[refusal.effect];
  if (!refusal || !gets) return { state: "honored", gets: "runs" };
  const why = { note: refusal.harness ? `It ${refusal.message}` : refusal.message, origin: refusal.at };
  if (isUnsure(refusal)) return { ...UNKNOWN, ...why };
  return { state: "rejected", gets, loss: "does not run", ...why };
}

function promptOn(plan: HarnessPlan): Answer {
  const prompt = plan.prompt();
  return typeof prompt === "string" ? { state: "honored", gets: shortValue(prompt, 40), effect: prompt } : NOT_SET;
}

/** A key that the harness refuses is in the layers, and not in the resolved config. */
function settingOf(feature: Feature, plan: HarnessPlan): Setting {
  const path = pathOfFeature(feature);
  const resolved = plan.config.at(path);
  return resolved.value === undefined ? (plan.layersAt(path).at(-1) ?? resolved) : resolved;
}

function isInUse(feature: Feature, plan: HarnessPlan): boolean {
  if (feature === "model") return true;
  // The loader turns the file into a system_prompt.
  if (feature === "system_prompt_file") return false;
  if (feature === "simulator_model") return isInUse("simulation", plan);
  const { isSet, value } = settingOf(feature, plan);
  if (feature === "docker") return value === "docker";
  return isSet && value !== false && !(Array.isArray(value) && value.length === 0);
}

function featureOn(feature: Feature, plan: HarnessPlan, subject: Subject, view: Viewpoint): Answer {
  const { matrix } = subject.framework;
  const setting = settingOf(feature, plan);
  const { state, note } = matrix.cell(feature, plan.harness);
  if (state === "unused" || plan.config.get("agent").get("type").value === undefined) return NO_AGENT;
  const origin = setting.isWritten ? setting.origin : undefined;
  if (feature === "model" && state === "honored") {
    if (plan.run.modelFromCli && origin?.layer !== "cli") return { state, gets: "from --model" };
    if (setting.value === null) return { state, gets: "its own default", origin };
  }
  if (origin?.layer === "default" && !plan.run.isDeclared && view.isAlwaysReplaced(feature, subject))
    return FROM_EXPERIMENT;
  if (feature !== "docker" && feature !== "model" && !isInUse(feature, plan)) return NOT_SET;
  const isValid = plan.config.at(pathOfFeature(feature)).content !== "invalid" && setting.value !== undefined;
  if (!isValid && setting.isWritten && state !== "rejected" && state !== "unknown") return { ...INVALID, origin };
  const outcome = outcomeOf(feature, setting.value, plan, subject);
  if (!outcome.loss || state === "honored") return { ...outcome, origin };
  const honoredFrom = matrix.firstRelease(feature, plan.harness, (cell) => cell.state === "honored");
  return { ...outcome, note, honoredFrom, origin };
}

/** Whether the row is of a tool that a criterion filters on, and some harness never reports. */
export function missesTool({ cells }: ParityRow): boolean {
  return cells.some(({ loss }) => loss === NEVER_SEEN);
}

/** The tool names that criteria filter on, each with what becomes of it in a plan. */
function toolFilters(subject: Subject): [string, (plan: HarnessPlan) => Answer][] {
  if (subject.role !== "task") return [];
  const { matrix } = subject.framework;
  const nameOf = ({ criterion }: (typeof subject.criteria)[number]): Setting<string | null> | undefined =>
    criterion.as("command_executed")?.get("tool_name");
  const tracked = subject.criteria.filter((instance) => matrix.tracksTool(nameOf(instance)?.value ?? ""));
  return [...groupBy(tracked, (instance) => nameOf(instance)?.value ?? "")].map(([name, instances]) => {
    const broken = new Set<string | undefined>();
    const context = contextOf(subject, ({ harness }) => broken.add(harness));
    for (const instance of instances) toolNeverReported.on.criterion?.({ ...instance, task: subject }, context);
    const origin = nameOf(instances[0])?.origin;
    return [
      name,
      (plan) => {
        const { state = "unknown", note, reportedAs } = toolIn(plan, name, matrix) ?? {};
        if (state === "unused") return NO_AGENT;
        if (state === "unknown") return { ...UNKNOWN, note, origin };
        if (broken.has(plan.harness))
          return { state, gets: reportedAs ? `seen as ${reportedAs}` : "never seen", loss: NEVER_SEEN, note, origin };
        return { state, gets: state === "honored" ? "seen" : "not needed", effect: "seen", origin };
      },
    ];
  });
}

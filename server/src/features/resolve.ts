import { dirname } from "../base/absolute-path.ts";
import { groupBy, uniqueBy } from "../base/collections.ts";
import { UsageError } from "../base/errors.ts";
import { formatKeyPath, type KeyPath } from "../base/key-path.ts";
import type { Release } from "../base/release.ts";
import type { Row } from "../framework/dataset.ts";
import type { Framework } from "../framework/framework.ts";
import { compileMutation } from "../framework/mutations.ts";
import { cannotRead, type Layer, type Origin, readSource } from "../framework/origin.ts";
import { COMMAND_LINE } from "../framework/overrides.ts";
import type { Plan, Run } from "../framework/plan.ts";
import { type Effect, isBlocking, type ProblemKind, type Refusal } from "../framework/problem.ts";
import { resolvePlans } from "../framework/resolve.ts";
import { awaitsRow, taskForRow } from "../framework/rows.ts";
import type { Setting } from "../framework/setting.ts";
import { shownValue } from "../framework/shown-value.ts";
import { ConfigError } from "../project/config.ts";
import { REASONS } from "../project/files/reasons.ts";
import { pinAt } from "../project/governing.ts";
import { isRealFile, type Location, locate } from "../project/location.ts";
import { type ExperimentSubject, openFile, type Subject, subjectOf, type TaskSubject } from "../project/subject.ts";
import { givenPath, type Workspace } from "../project/workspace.ts";
import { toPlain } from "../yaml/nodes.ts";
import { releaseCaveat } from "./release-caveat.ts";

export interface Resolution {
  readonly file: string;
  readonly release: Release;
  /** How many dataset rows run; null for a task without a dataset. */
  readonly rows: number | null;
  /** One for each run, harness, dataset row and variant that coder-eval resolves. */
  readonly runs: readonly ResolvedRun[];
  /** Why coder-eval refuses the task, in one launch or in all. */
  readonly refusals: readonly ResolveRefusal[];
  /** Set for a release that is newer than ours. */
  readonly caveat?: string;
  /** What the release that we know refuses, and the real one may take. Such a value is shown as it is written. */
  readonly doubts?: readonly ResolveRefusal[];
}

export interface ResolvedRun {
  /** Null where the run names none, and coder-eval's packaged default is the experiment. */
  readonly experiment: string | null;
  readonly variant: string;
  readonly harness: string;
  readonly row: string | null;
  /** The task as coder-eval holds it, defaults included. An integer past 2^53 is a `bigint`. */
  readonly config: Readonly<Record<string, unknown>>;
  /** Where each written value comes from, by key path. A value without an entry is its field's default. */
  readonly origin: Readonly<Record<string, ValueOrigin>>;
  /** For the text alone. The JSON leaves it out. */
  readonly launch: Launch;
}

interface Launch extends Pick<Run, "name" | "modelFromCli"> {
  /** `--model` replaces the model in `config` with one that we do not know. */
  readonly hidesModel: boolean;
}

export interface ValueOrigin {
  /** `mutation` is for a prompt that the experiment edits, and points at the last edit. */
  readonly layer: Layer | "mutation";
  /** Absolute, or a name in angle brackets for a source that is no file. */
  readonly file: string;
  readonly line: number | null;
}

export interface ResolveRefusal extends Location {
  readonly rule: ProblemKind;
  readonly message: string;
  readonly effect: Effect;
}

export interface ResolveOptions {
  /** Resolves only the first so many dataset rows. All are still checked. */
  readonly maxRows?: number;
  /** Shows a path that names a variable as it is written, so that nothing of the environment is shown. */
  readonly keepsVariables?: boolean;
}

/** What `coder-eval run` makes of a task under each run that takes it. */
export function resolveTask(workspace: Workspace, path: string, options: ResolveOptions = {}): Resolution {
  const file = givenPath(workspace, path);
  const source = openFile(workspace, file) ?? readSource(workspace.reader, file, "task");
  if (typeof source === "string") throw new UsageError(cannotRead(file, source));
  try {
    const subject = subjectOf(workspace, source);
    if (!subject.isSelected) throw new UsageError(`${file} is ${REASONS.notSelected}.`);
    if (subject.role !== "task") throw new UsageError(`${file} is an experiment. Name a task, and give this with -e.`);
    return resolveSubject(subject, options);
  } catch (error) {
    if (!(error instanceof ConfigError) || error.location.file !== COMMAND_LINE) throw error;
    const refusal = { ...error.location, rule: "unknown-key", message: error.message, effect: "aborts" } as const;
    return { file, release: pinAt(workspace, dirname(file)).release, rows: null, runs: [], refusals: [refusal] };
  }
}

/** What an experiment gives a task that sets nothing. */
export function resolveExperiment(subject: ExperimentSubject): Resolution {
  const plans = subject.plans.filter((plan) => !isRefused(subject, subject) && !isRefused(plan, subject));
  return {
    file: subject.source.path,
    release: subject.framework.release,
    rows: null,
    runs: plans.map((plan) => ({ ...describePlan(plan), row: null, ...inheritedConfigOf(plan) })),
    ...refusalsIn([subject, ...subject.plans], subject.framework),
  };
}

function resolveSubject(subject: TaskSubject, { maxRows, keepsVariables }: ResolveOptions): Resolution {
  const rows = subject.rows?.slice(0, maxRows);
  return {
    file: subject.source.path,
    release: subject.framework.release,
    rows: subject.rows?.length ?? null,
    runs: launchesOf(subject).flatMap((launch) =>
      (rows ?? [undefined]).flatMap((row) => runsOf(subject, launch, row, keepsVariables)),
    ),
    ...refusalsIn([subject, ...subject.runs.map((run) => run.experiment), ...subject.plans], subject.framework),
  };
}

function refusalsIn(
  parts: readonly Pick<Plan, "refusals">[],
  framework: Framework,
): Pick<Resolution, "refusals" | "caveat" | "doubts"> {
  const all = parts.flatMap(({ refusals }) => refusals.filter(isBlocking));
  const located = (isDoubted: boolean): ResolveRefusal[] =>
    uniqueBy(all.filter((each) => framework.mayAccept(each) === isDoubted).map(locateRefusal), (each) =>
      JSON.stringify(each),
    );
  const [caveat, doubts] = [releaseCaveat(framework), located(true)];
  return { refusals: located(false), ...(caveat && { caveat }), ...(doubts.length > 0 && { doubts }) };
}

function isRefused({ refusals }: Pick<Plan, "refusals">, { framework }: Subject): boolean {
  return refusals.some((refusal) => isBlocking(refusal) && !framework.mayAccept(refusal));
}

/** The runs that resolve, each with one `--type`. A variant that is refused takes its siblings with it. */
function launchesOf(subject: TaskSubject): Run[] {
  if (isRefused(subject, subject)) return [];
  const plansByRun = groupBy(subject.plans, (plan) => plan.run);
  return [...plansByRun]
    .filter(([run]) => !isRefused(run.experiment, subject))
    .flatMap(([run, plans]) =>
      run.types
        .filter((type) => plans.every((plan) => plan.type !== type || !isRefused(plan, subject)))
        .map((type) => ({ ...run, types: [type] })),
    );
}

function runsOf(
  { task, framework }: TaskSubject,
  launch: Run,
  row: Row | undefined,
  keepsVariables = false,
): ResolvedRun[] {
  return resolvePlans(row ? taskForRow(task, row, framework) : task, [], launch, framework).map((plan) => ({
    ...describePlan(plan),
    row: row?.id ?? null,
    ...configOf(plan, keepsVariables),
  }));
}

function describePlan(plan: Plan): Omit<ResolvedRun, "row" | "config" | "origin"> {
  const { run, variant, harness } = plan;
  const experiment = run.experiment.source.path;
  return {
    experiment: isRealFile(experiment) ? experiment : null,
    variant: variant.get("variant_id").value ?? "",
    harness: harness ?? "",
    launch: {
      name: run.name,
      modelFromCli: run.modelFromCli,
      hidesModel: run.modelFromCli && plan.config.get("agent").get("model").origin.layer !== "cli",
    },
  };
}

function inheritedConfigOf({ config, variant }: Plan): Pick<ResolvedRun, "config" | "origin"> {
  const origin: Record<string, ValueOrigin> = {};
  const parts = [...(config.children ?? []), ["prompt_mutations", variant.get("prompt_mutations")] as const];
  const entries = parts
    .map(([key, setting]) => ({ key, setting, value: shownValue(setting) }))
    .filter(({ setting, value }) => value && (typeof value === "object" || setting.origin.source.kind === "experiment"))
    .map(({ key, setting, value }) => [key, trace(setting, value, [key], origin, true)]);
  return { config: Object.fromEntries(entries), origin };
}

function configOf(plan: Plan, keepsVariables: boolean): Pick<ResolvedRun, "config" | "origin"> {
  const origin: Record<string, ValueOrigin> = {};
  const prompt = plan.prompt();
  const config = trace(plan.config, shownValue(plan.config), [], origin, keepsVariables) as Record<string, unknown>;
  if (prompt === undefined) {
    // A prompt or a mutation that only a newer release takes leaves the prompt as it is written.
    const isReadable = plan.mutations.every((each) => typeof compileMutation(each) === "function");
    if (!isReadable || !plan.config.get("initial_prompt").isSet) return { config, origin };
    throw new UsageError("A regex of the prompt mutations takes too many steps to run.");
  }
  const mutation = plan.mutations.at(-1);
  if (mutation) origin.initial_prompt = { ...describeOrigin(mutation.origin), layer: "mutation" };
  return { config: { ...config, initial_prompt: prompt }, origin };
}

/** Copies a setting's value with its integers exact, and notes where each part of it is written. */
function trace(
  setting: Setting,
  value: unknown,
  path: KeyPath,
  origins: Record<string, ValueOrigin>,
  keepsVariables: boolean,
): unknown {
  const parts = typeof value === "object" && value !== null ? Object.entries(value) : [];
  const isWhole = parts.length === 0 || setting.content === "invalid" || isListFromOnePlace(setting);
  if (isWhole && setting.isWritten) origins[formatKeyPath(path)] = describeOrigin(setting.origin);
  const inner = isWhole ? {} : origins;
  if (Array.isArray(value))
    return value.map((item, index) => trace(setting.child(index), item, [...path, index], inner, keepsVariables));
  if (typeof value === "object" && value !== null) {
    const entries = parts.map(([key, part]) => {
      const child = setting.child(key);
      const written = child.origin.keyNode?.datum;
      // JSON spells these keys otherwise than Python does.
      const name = written?.type === "bool" || written?.type === "date" ? String(written.value) : key;
      return [name, trace(child, part, [...path, name], inner, keepsVariables)];
    });
    return Object.fromEntries(entries);
  }
  const { datum, origin } = setting;
  const written = keepsVariables && origin.key === path.at(-1) ? toPlain(origin.node) : undefined;
  if (typeof written === "string" && written.includes("$") && !awaitsRow(written)) return written;
  return datum?.type === "int" && !Number.isSafeInteger(value) ? BigInt(datum.printed ?? datum.value) : value;
}

function isListFromOnePlace(setting: Setting): boolean {
  const items = (setting as Setting<unknown[]>).items();
  return items.length > 0 && items.every(({ datum, origin }) => datum && origin.parent?.node === setting.origin.node);
}

function describeOrigin(origin: Origin): ValueOrigin {
  const { file, start } = locate(origin);
  return { layer: origin.layer, file, line: isRealFile(file) ? start.line : null };
}

function locateRefusal({ kind, at, span, harness, message, effect }: Refusal): ResolveRefusal {
  return { rule: kind, message: harness ? `${harness} ${message}` : message, effect, ...locate(at, span) };
}

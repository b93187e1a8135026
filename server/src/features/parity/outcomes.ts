import { countOf } from "../../base/words.ts";
import { appliesMode } from "../../framework/matrix/agent-rows.ts";
import { type Cell, isIgnored, type State } from "../../framework/matrix/cells.ts";
import type { BudgetData } from "../../framework/matrix/limit-rows.ts";
import type { CellOf, Feature } from "../../framework/matrix/matrix.ts";
import { isDocker } from "../../framework/plan.ts";
import { pluginOf } from "../../framework/plugin-folder.ts";
import { isListed } from "../../framework/plugins.ts";
import type { Subject } from "../../project/subject.ts";
import { foreignModel } from "../../rules/parity/foreign-model.ts";
import { harnessNotInImage } from "../../rules/parity/harness-not-in-image.ts";
import { pluginHooksDropped } from "../../rules/parity/plugin-hooks-dropped.ts";
import { pluginNotLoaded } from "../../rules/parity/plugin-not-loaded.ts";
import type { Context, FileReport, Rule } from "../../rules/rule.ts";
import type { HarnessPlan } from "../../rules/scopes.ts";
import { shortValue } from "../short-value.ts";

/** What one harness makes of one value. */
export interface Outcome {
  readonly state: State;
  /** For a cell of the table. */
  readonly gets: string;
  /** What is lost, without the value, so that tasks can be grouped by it. */
  readonly loss?: string;
  /** Two harnesses agree where this is equal. It defaults to `gets`. */
  readonly effect?: unknown;
}

interface Question<F extends Feature> {
  readonly value: unknown;
  readonly cell: CellOf<F>;
  readonly plan: HarnessPlan;
  readonly subject: Subject;
}

/** What a feature says beyond its cell's state. */
type Particulars = Partial<Outcome> | undefined;
type Reading<F extends Feature> = (question: Question<F>) => Particulars;

export const UNKNOWN: Outcome = { state: "unknown", gets: "unknown", loss: "not known" };

export function outcomeOf(feature: Feature, value: unknown, plan: HarnessPlan, subject: Subject): Outcome {
  const cell = subject.framework.matrix.cell(feature, plan.harness);
  const { state } = cell;
  if (state === "unknown") return UNKNOWN;
  if (state === "rejected") return { state, gets: "refused", loss: "refused" };
  const particular = (READINGS[feature] as Reading<Feature> | undefined)?.({ value, cell, plan, subject });
  if (particular?.gets !== undefined) return { state, ...particular, gets: particular.gets };
  if (isIgnored(cell)) return { state, gets: "ignored", loss: "ignored", ...particular };
  const gets = shortValue(value);
  if (state === "partial") return { state, gets: `${gets} (in part)`, loss: "applied in part", ...particular };
  return { state, gets, effect: value, ...particular };
}

/** For asking a rule directly, so that the table agrees with it whatever level the config gives it. */
export function contextOf(subject: Subject, report: Context<unknown>["report"]): Context<unknown> {
  const { release, matrix, reader } = subject.framework;
  return { subject, release, matrix, reader, report };
}

function reportsOn(rule: Rule, { plan, subject }: Pick<Question<Feature>, "plan" | "subject">): FileReport[] {
  const reports: FileReport[] = [];
  rule.on.plan?.(
    plan,
    contextOf(subject, (report) => reports.push(report)),
  );
  return reports;
}

function budget({ value, cell, plan }: Omit<Question<Feature>, "cell"> & { cell: Cell<BudgetData> }): Particulars {
  if (!cell.checkedLate) return undefined;
  const isOverCounted = cell.overCountsDialog && plan.config.get("simulation").get("enabled").value;
  const miscounts = [isOverCounted && "over-counted", cell.underCountsInput && "under-counted"].filter(Boolean);
  const loss = [...miscounts, ...(cell.needsRateCard ? ["only if the model has a price"] : [])].join(", ");
  // The files do not show that a model lacks a price, so that alone is no difference.
  return { gets: `${value}, checked late${loss && `, ${loss}`}`, loss: loss || undefined, effect: [value, miscounts] };
}

function seconds({ value, cell }: { value: unknown; cell: Cell }): Particulars {
  return cell.state === "honored" ? { gets: `${value} s` } : undefined;
}

const READINGS: { readonly [F in Feature]?: Reading<F> } = {
  model(question) {
    if (reportsOn(foreignModel, question).length === 0) return undefined;
    return { gets: `foreign id ${shortValue(question.value)}`, loss: "another vendor's model" };
  },

  system_prompt({ value, cell, plan }) {
    if (isIgnored(cell)) return { gets: "dropped", loss: "dropped" };
    const mode = plan.config.get("agent").child("system_prompt_mode").value;
    if (cell.builtIn === "replaces" || mode === "replace")
      return { gets: "replaces the built-in one", loss: "replaces the built-in prompt", effect: ["replaces", value] };
    return cell.state === "honored" ? { gets: "added", effect: ["adds", value] } : undefined;
  },

  allowed_tools({ value, cell }) {
    if (cell.onlyPreApproves) return { gets: `pre-approves ${shortValue(value)}`, effect: ["pre-approves", value] };
    if (cell.state !== "honored" && !cell.understands) return undefined;
    const isOn = (name: string): boolean =>
      (cell.understands?.includes(name) ?? true) && !cell.staysOff?.includes(name);
    const kept = (value as string[]).filter(isOn);
    return {
      gets: kept.length > 0 ? `only ${shortValue(kept)}` : "none of them",
      loss: "takes other tools away",
      effect: kept,
    };
  },

  disallowed_tools({ value, cell, plan, subject }) {
    if (cell.state === "partial" && !cell.understands) return undefined;
    const names = value as string[];
    const isEnforced = (name: string): boolean => !isIgnored(cell) && (cell.understands?.includes(name) ?? true);
    const lost = names.filter((name) => !isEnforced(name));
    const kept = lost.filter((name) => subject.framework.matrix.hasCounterpart(name, plan.harness));
    if (kept.length > 0) return { gets: `still has ${shortValue(kept)}`, loss: "not enforced", effect: [names, kept] };
    return { gets: lost.length === names.length ? "has no such tool" : `no ${shortValue(names)}`, effect: [names, []] };
  },

  permission_mode({ value, cell, plan }) {
    if (value === "bypassPermissions") return { gets: "full access" };
    if (!appliesMode(cell, String(value), isDocker(plan))) return { gets: "full access", loss: "ignored" };
    return cell.applies || cell.state === "honored" ? { gets: String(value) } : undefined;
  },

  plugins(question) {
    const { value, cell, plan, subject } = question;
    if (isIgnored(cell)) return undefined;
    const plugins = plan.config.get("agent").get("plugins").items();
    const all = countOf(plugins.length, "plugin");
    // A fault of a lower level is the loss of some of a plugin's skills.
    const lost = reportsOn(pluginNotLoaded, question).filter(({ severity = "error" }) => severity === "error").length;
    const skills = plugins.flatMap((plugin) => pluginOf(plugin.get("path").value, plan, subject)?.skills ?? []);
    const missed = cell.shapes ? skills.filter((skill) => !isListed(skill, cell)).map(({ file }) => file) : [];
    const losesHooks = reportsOn(pluginHooksDropped, question).length > 0;
    const effect = [value, lost, missed, losesHooks];
    if (lost > 0) return { gets: `skills of ${plugins.length - lost} of ${all}`, loss: "not loaded", effect };
    if (missed.length > 0)
      return {
        gets: `${skills.length - missed.length} of ${countOf(skills.length, "skill")}`,
        loss: "not all loaded",
        effect,
      };
    const gets = `${cell.state === "partial" ? "skills of " : ""}${all}`;
    return { gets, loss: losesHooks ? "hooks dropped" : undefined, effect };
  },

  max_turns({ value, cell: { unit, stops, state } }) {
    if (!unit) return undefined;
    const gets = `${stops === "reached" ? "cut off at " : ""}${value} ${unit}`;
    return { gets, loss: state === "partial" ? `counts ${unit}` : undefined };
  },

  task_timeout: seconds,
  turn_timeout: seconds,
  max_input_tokens: budget,
  max_output_tokens: budget,
  max_total_tokens: budget,
  max_usd: budget,

  docker(question) {
    const isMissing = reportsOn(harnessNotInImage, question).length > 0;
    return isMissing
      ? { gets: "not in the image", loss: "not in the stock image" }
      : { gets: question.value === "docker" ? "in a container" : "on the host" };
  },

  simulator_model: ({ cell: { swappedBy } }) =>
    swappedBy ? { gets: `the CLI's default, or ${swappedBy}` } : undefined,
};

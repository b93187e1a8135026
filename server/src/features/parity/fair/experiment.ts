// Writes the chosen run's experiment anew, with a variant for each harness.
import { isAbsolute, relative } from "pathe";
import { dirname } from "../../../base/absolute-path.ts";
import { groupBy, uniqueBy } from "../../../base/collections.ts";
import { listOf } from "../../../base/words.ts";
import { loadExperiment } from "../../../framework/load.ts";
import { vendorOf } from "../../../framework/matrix/agent-rows.ts";
import { pathOfFeature } from "../../../framework/matrix/features.ts";
import { Source } from "../../../framework/origin.ts";
import { folderOf, resolvePath } from "../../../framework/paths.ts";
import type { Plan, Run } from "../../../framework/plan.ts";
import type { Setting } from "../../../framework/setting.ts";
import { type Change, changed, valueAt } from "../../../yaml/edit-data.ts";
import { entryLines, Verbatim } from "../../../yaml/edit-write.ts";
import { toPlain } from "../../../yaml/nodes.ts";
import { harnessOf } from "../comparison.ts";
import type { Adjustment } from "./adjustments.ts";
import type { ChosenRun } from "./chosen-run.ts";

/** A variant of the new experiment. */
export interface Arm {
  readonly id: string;
  readonly harness: string;
  /** Undefined where the user has to fill it in. */
  readonly model: string | undefined;
  /** The variant that it is made from, as a task that sets nothing gets it. */
  readonly blank: Plan;
}

export interface Draft {
  readonly file: string;
  readonly arms: readonly Arm[];
  readonly adjustments: readonly Adjustment[];
  /** Variables that the containers have to be given. */
  readonly passedThrough?: readonly string[];
}

const NO_MODEL = new Verbatim(" null # Fill in. With null the harness chooses.", []);

/** A harness gets the variants that are written for it, or else a copy of those for the first. */
export function armsOf({ asWritten, harnesses, framework, run }: ChosenRun): Arm[] {
  const written = groupBy(asWritten, harnessOf);
  const [first = []] = written.values();
  return harnesses.flatMap((harness) => {
    const own = written.get(harness);
    const blanks = own ?? first;
    return blanks.map((blank): Arm => {
      const name = blank.variant.get("variant_id").value ?? "";
      const id = own && written.size > 1 ? name : blanks.length > 1 ? `${name}-${harness}` : harness;
      const { value, isAuthored, origin } = blank.config.get("agent").get("model");
      const { vendor } = framework.matrix.cell("model", harness);
      const maker = vendorOf(value ?? "");
      const fits = vendor && maker ? vendor === maker : own !== undefined;
      const isSent = isAuthored && (!run.modelFromCli || origin.layer === "cli");
      return { id, harness, blank, model: (isSent && fits && value) || undefined };
    });
  });
}

/** The run that launches the new experiment. It keeps each flag that would not undo the variants. */
export function runOfDraft(chosen: ChosenRun, draft: Draft): Run {
  const { run, framework } = chosen;
  const adjusted = draft.adjustments.flatMap(({ features }) => features.map((each) => pathOfFeature(each).join(".")));
  const replaced = ["agent.type", "agent.model", ...adjusted];
  // A command line may set a path only once, and the last is the one that counts.
  const latest = uniqueBy(run.overrides.toReversed(), ({ path }) => path.join(".")).reverse();
  return {
    ...run,
    experiment: loadExperiment(new Source(draft.file, "experiment", textOf(chosen, draft)), framework),
    types: [undefined],
    overrides: latest.filter(({ path }) => !replaced.includes(path.join("."))),
    modelFromCli: false,
    isGuessed: false,
    isDeclared: true,
    declaresHarnesses: true,
  };
}

function textOf(chosen: ChosenRun, { file, arms, adjustments, passedThrough = [] }: Draft): string {
  const { source, written } = chosen.run.experiment;
  const base = movedPaths(chosen, file).reduce(changed, toPlain(source.document.root));
  const variants = arms.map(({ id, harness, model, blank }) => {
    const changes: Change[] = [
      { op: "set", path: ["variant_id"], value: id },
      { op: "set", path: ["agent", "type"], value: harness },
      { op: "set", path: ["agent", "model"], value: model ?? NO_MODEL },
      ...adjustments.flatMap((adjustment) => adjustment.changes(blank)),
    ];
    return changes.reduce(changed, valueAt(base, blank.variant.origin.path));
  });
  // The packaged agent and limits lie under every experiment, and its hooks under no other.
  const isPackaged = source.kind === "packaged";
  const inherited = isPackaged ? { post_run: valueAt(base, ["defaults", "post_run"]) } : valueAt(base, ["defaults"]);
  const passOn = (name: string): Change => ({
    op: "insert",
    path: ["sandbox", "docker", "env_passthrough_extra"],
    at: "end",
    value: name,
  });
  const name = written.get("experiment_id").value;
  const parts = {
    experiment_id: isPackaged ? "fair" : `${name}-fair`,
    description: `Gives ${listOf(chosen.harnesses)} the same task.${isPackaged ? "" : ` Built on ${name}.`}`,
    defaults: passedThrough.map(passOn).reduce(changed, inherited),
    variants,
  };
  const blocks = Object.entries(parts).flatMap(([key, value]) => (value ? entryLines(key, value, 2).join("\n") : []));
  return `${blocks.join("\n")}\n`;
}

/** Respells the paths that start at the experiment's folder, for the folder of `file`. */
function movedPaths({ run, framework: { reader } }: ChosenRun, file: string): Change[] {
  const { written } = run.experiment;
  const variants = written.get("variants").items();
  const layers: Setting[] = [written.get("defaults"), ...variants];
  const paths = layers.flatMap((layer) => [
    layer.at(["agent", "system_prompt_file"]),
    layer.child("initial_prompt_file"),
    ...(layer.child("template_sources") as Setting<unknown[]>).items().map((source) => source.child("path")),
  ]);
  const to = reader.realPath(dirname(file));
  return paths.flatMap((setting): Change[] => {
    const { value, origin } = setting;
    const from = reader.realPath(folderOf(setting));
    const expands = origin.key === "path";
    if (typeof value !== "string" || isAbsolute(value) || (expands && value.startsWith("$")) || from === to) return [];
    const moved =
      expands && value.includes("$")
        ? `${relative(to, from)}/${value}`
        : relative(to, resolvePath(reader, from, value)) || ".";
    return [{ op: "set", path: origin.path, value: moved }];
  });
}

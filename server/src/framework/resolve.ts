import { lazy, memoized, unique } from "../base/collections.ts";
import type { KeyPath } from "../base/key-path.ts";
import { during } from "../base/release.ts";
import { diagnose } from "./diagnose.ts";
import { checkEarlyStop } from "./early-stop.ts";
import type { Agent } from "./fields/agent.ts";
import type { Mutation, Variant } from "./fields/experiment.ts";
import type { Task } from "./fields/task.ts";
import { FileInliner } from "./file-inliner.ts";
import type { Framework } from "./framework.ts";
import type { Loaded } from "./load.ts";
import { mergeLayers, mergeValue } from "./merge.ts";
import { compileMutation } from "./mutations.ts";
import { type Override, overrideLayers, repeatedOverrides, rootlessOverrides } from "./overrides.ts";
import { packagedDefault } from "./packaged-default.ts";
import type { Plan, Run } from "./plan.ts";
import { notAmong, type Problem } from "./problem.ts";
import type { CriterionInstance } from "./rows.ts";
import { fieldsAt } from "./schema/shapes.ts";
import { changed, Setting } from "./setting.ts";
import { checkSetup } from "./setup.ts";

const MAX_REPEATS = 99;

/** The layers that a run's flags put over the agent, for each `--type`. All tasks of the run share them. */
const agentFlags = memoized(({ overrides }: Run) =>
  memoized((type: Override | undefined) => overrideLayers(type ? [type, ...overrides] : overrides, "agent")),
);

/** A plan for each variant and `--type` of a run, merged as `coder-eval run` merges them. */
export function resolvePlans(
  task: Loaded<Task>,
  criteria: readonly CriterionInstance[],
  run: Run,
  framework: Framework,
): Plan[] {
  return run.experiment.view
    .get("variants")
    .items()
    .flatMap((variant) => {
      const resolution = new VariantResolution(task, criteria, run, variant, framework);
      return run.types.map((type) => resolution.plan(type));
    });
}

/** All that a variant decides before `--type` is applied, which the plans of its harnesses share. */
class VariantResolution {
  private readonly problems: Problem[] = [];
  private readonly layers = new Map<string, Setting[]>();
  private readonly agent: Setting<Agent>;
  private readonly config: Setting;
  private readonly repeats: Setting<number | null>;
  private readonly mutations: readonly Setting<Mutation>[];
  private setupProblems: Problem[] | undefined;

  constructor(
    private readonly task: Loaded<Task>,
    private readonly criteria: readonly CriterionInstance[],
    private readonly run: Run,
    private readonly variant: Setting<Variant>,
    private readonly framework: Framework,
  ) {
    const defaults = run.experiment.view.get("defaults");
    const variantPrompt = variant.get("initial_prompt");
    const prompt = variantPrompt.isSet ? variantPrompt : task.view.get("initial_prompt");
    this.agent = this.withSystemPrompt(this.merged("agent", this.usualLayers("agent")) as Setting<Agent>);
    this.config = changed(task.view, {
      initial_prompt: prompt,
      run_limits: this.overridden("run_limits", this.merged("run_limits", this.usualLayers("run_limits"))),
      sandbox: this.overridden("sandbox", this.merged("sandbox", this.sandboxLayers())),
      simulation: this.merged("simulation", this.usualLayers("simulation")),
      checker_context: this.merged("checker_context", [
        this.emptyBlock("checker_context"),
        ...this.usualLayers("checker_context"),
      ]),
      pre_run: this.hooks("pre_run"),
      post_run: this.hooks("post_run"),
    });
    this.repeats = variant.get("repeats").isSet ? variant.get("repeats") : defaults.get("repeats");
    if ((this.repeats.value ?? 1) > MAX_REPEATS) {
      this.problems.push({
        kind: "invalid-value",
        at: this.repeats.origin,
        message: `repeats can be ${MAX_REPEATS} at most.`,
      });
    }
    this.mutations = variantPrompt.isSet
      ? []
      : [...defaults.get("prompt_mutations").items(), ...variant.get("prompt_mutations").items()];
    this.checkMutations(prompt);
    this.problems.push(...repeatedOverrides(run.overrides), ...rootlessOverrides(run.overrides));
  }

  plan(type: Override | undefined): Plan {
    const { run, task, framework } = this;
    const flags = agentFlags(run)(type);
    const agent = mergeLayers(framework.models.agent, [this.agent, ...flags], framework.release) ?? this.agent;
    const config = framework.validate(changed(this.config, { agent }), framework.models.task);
    const harness = config.get("agent").get("type");
    this.setupProblems ??= checkSetup(config, run.cwd, framework);
    const problems = this.problems.concat(config.problems, checkEarlyStop(config, this.criteria, framework));
    if (harness.value === null) {
      const at = [...(this.layers.get("agent") ?? []), ...flags]
        .findLast((layer) => layer.children?.has("type"))
        ?.child("type").origin;
      problems.push({
        kind: "invalid-value",
        at: at ?? harness.origin,
        message: "type is null, which leaves no harness to run on.",
      });
    }
    const known = task.view.problems.concat(task.written.problems, run.experiment.view.problems);
    const effect = during(framework.release, { since: "0.8.5" }) ? "skipped" : "aborts";
    return {
      run,
      variant: this.variant,
      type,
      harness: harness.value ?? undefined,
      config,
      agentBeforeFlags: this.agent,
      repeats: this.repeats,
      mutations: this.mutations,
      refusals: [
        ...diagnose(unique(problems).filter(notAmong(known)), framework, effect),
        ...diagnose(this.setupProblems, framework, "setup-error"),
      ],
      prompt: lazy(() => this.mutate(config.get("initial_prompt").value)),
      layersAt: (path) => this.layersAt(path, flags),
    };
  }

  private usualLayers(key: string): Setting[] {
    const packaged = packagedDefault(this.framework).view;
    const experiments = packaged === this.run.experiment.view ? [packaged] : [packaged, this.run.experiment.view];
    return [...experiments.map((experiment) => experiment.get("defaults")), this.task.view, this.variant].map((layer) =>
      layer.child(key),
    );
  }

  private emptyBlock(key: string): Setting {
    return new Setting(packagedDefault(this.framework).view.get("defaults").child(key).origin, new Map());
  }

  /** The driver has two more spellings, and template sources are appended in an order of their own. */
  private sandboxLayers(): Setting[] {
    const defaults = this.run.experiment.view.get("defaults");
    const shared = defaults.get("sandbox");
    const only = (key: string, value: Setting): Setting[] =>
      value.isSet && !(Array.isArray(value.content) && value.content.length === 0)
        ? [new Setting(value.origin, new Map([[key, value]]))]
        : [];
    const own = this.task.view.get("sandbox");
    const [sharedRest, ownRest] = [shared, own].map((layer) =>
      layer.children?.has("template_sources") ? layer.with({ template_sources: undefined }) : layer,
    ) as [Setting, Setting];
    const layers = [
      sharedRest,
      ...only("driver", defaults.get("driver")),
      ownRest,
      ...only("driver", this.variant.get("driver")),
      ...[own, defaults, this.variant].flatMap((layer) => only("template_sources", layer.child("template_sources"))),
    ];
    // With nothing to merge the task's block stays as it is, which keeps an empty list of sources.
    return layers.some(({ content, children }) => content === "invalid" || children?.size) ? layers : [own];
  }

  private merged(key: string, layers: Setting[]): Setting {
    this.layers.set(key, layers);
    return this.mergeAndValidate(key, layers) ?? this.task.view.child(key);
  }

  /** The YAML's result is validated before the flags are applied, so a flag cannot mend it. */
  private overridden(key: "run_limits" | "sandbox", base: Setting): Setting {
    const flags = overrideLayers(this.run.overrides, key);
    if (flags.length === 0) return base;
    this.layers.get(key)?.push(...flags);
    return this.mergeAndValidate(key, [base, ...flags]) ?? base;
  }

  private mergeAndValidate(key: string, layers: readonly Setting[]): Setting | undefined {
    const { release, models } = this.framework;
    const field = fieldsAt(models.task, release).get(key);
    const merged = field && mergeLayers(field.shape, layers, release);
    if (!field || !merged) return undefined;
    const checked = this.framework.validate(merged, field.shape);
    for (const problem of checked.problems) this.problems.push(problem);
    return checked;
  }

  /** A task's own file is inlined already, so this one comes from the experiment. */
  private withSystemPrompt(agent: Setting<Agent>): Setting<Agent> {
    const file = agent.get("system_prompt_file");
    if (!file.isSet || file.origin.layer === "task") return agent;
    const inlined = new FileInliner(this.framework, this.problems).inline(file, "system_prompt");
    const checked = this.framework.validate(changed(agent, inlined), this.framework.models.agent);
    for (const problem of checked.problems.filter(notAmong(agent.problems))) this.problems.push(problem);
    return checked;
  }

  private hooks(key: "pre_run" | "post_run"): Setting {
    const { release, models } = this.framework;
    const [shared, own] = [this.run.experiment.view.get("defaults").get(key), this.task.view.get(key)];
    return mergeValue(fieldsAt(models.task, release).get(key), shared.isSet ? shared : undefined, own, release) ?? own;
  }

  private checkMutations(prompt: Setting<string | null>): void {
    const [first] = this.mutations;
    if (first && prompt.value === null && this.task.view.get("initial_prompt_file").value === null) {
      const related = [{ at: first.origin, message: "the first mutation" }];
      this.problems.push({
        kind: "invalid-combination",
        at: prompt.origin,
        message: "The experiment mutates the prompt, and this task has none.",
        related,
      });
    }
    for (const compiled of this.mutations.map(compileMutation))
      if (typeof compiled === "object") this.problems.push(compiled);
  }

  private mutate(prompt: string | null | undefined): string | null | undefined {
    return this.mutations
      .map(compileMutation)
      .reduce(
        (text, edit) => (typeof text === "string" && typeof edit === "function" ? edit(text) : undefined),
        prompt,
      );
  }

  private layersAt([root, ...path]: KeyPath, flags: readonly Setting[]): Setting[] {
    const layers = [...(this.layers.get(String(root)) ?? []), ...(root === "agent" ? flags : [])];
    return layers.map((layer) => layer.at(path)).filter((setting) => setting.isWritten && setting.origin.node);
  }
}

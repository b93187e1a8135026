import { listOf } from "../../base/words.ts";
import { vendorOf } from "../../framework/matrix/agent-rows.ts";
import type { Matrix } from "../../framework/matrix/matrix.ts";
import type { Layer, Origin } from "../../framework/origin.ts";
import type { Setting } from "../../framework/setting.ts";
import type { Subject } from "../../project/subject.ts";
import { set, unsafe } from "../fix.ts";
import { defineRule, harnessesOf } from "../rule.ts";
import type { HarnessPlan } from "../scopes.ts";

export const foreignModel = defineRule<{ model: string; isInherited: boolean }>({
  id: "foreign-model",
  severity: "warning",
  summary: "Another vendor's model id is sent to a harness.",
  docs: {
    why: "No adapter checks the model, and coder-eval's packaged default names a Claude model for every harness. It even beats `CODEX_MODEL` and `ANTIGRAVITY_MODEL`. The rule is silent for a run with `model-from-cli`.",
    fix: "Unsafe: sets `model: null`, so that the harness chooses. Where a higher layer names the harness, it is set there, and the others keep their model. Only the editor offers to replace a model that a file names.",
    bad: "agent: { type: codex }",
    good: "agent: { type: codex, model: null }",
  },
  on: {
    plan(plan, { matrix, subject, report }) {
      const setting = modelOf(plan);
      const model = setting.value;
      if (!model || !isSent(plan) || !isForeign(plan, matrix)) return;
      const isInherited = !setting.isAuthored;
      const related = isInherited ? [{ at: setting, message: "the packaged default" }] : [];
      const at = isInherited ? placeForModel(plan, subject) : setting.origin;
      const target = narrowest(at, plan);
      const needsChoice = isInherited ? undefined : "the model that the file names would no longer run";
      report({
        at,
        harness: plan.harness,
        related,
        data: { model, isInherited },
        fixes: [{ ...unsafe("Set model: null", set(target, null)), needsChoice }],
      });
    },
  },
  describe(cases) {
    const { model, isInherited } = cases[0].data;
    const source = isInherited ? `No layer sets a model, so the packaged ${model}` : model;
    return `${source} is sent to ${listOf(harnessesOf(cases))} unchanged. Set a model for that harness, or model: null to let it choose.`;
  },
});

function modelOf({ config }: HarnessPlan): Setting<string | null> {
  return config.get("agent").get("model");
}

function isSent(plan: HarnessPlan): boolean {
  return !plan.run.modelFromCli || modelOf(plan).origin.layer === "cli";
}

function isForeign(plan: HarnessPlan, matrix: Matrix): boolean {
  const { value, isAuthored } = modelOf(plan);
  const { vendor, needsProvider } = matrix.cell("model", plan.harness);
  return (!!vendor && (vendorOf(value ?? "") ?? vendor) !== vendor) || (!!needsProvider && !isAuthored);
}

/** `model` in the highest of the blocks that name the harness and the model. */
function narrowest(model: Origin, { config }: HarnessPlan): Origin {
  const type = config.get("agent").get("type").origin;
  const isAbove = (layer: Layer): boolean => type.layer === layer && model.layer !== "variant" && model.layer !== "cli";
  const block = type === model || isAbove("variant") || isAbove("task") ? type.parent : undefined;
  return block?.child("model") ?? model;
}

/** Beside the type that needs another model, or else in the widest agent block that the author has. */
function placeForModel({ config, run }: HarnessPlan, { source }: Subject): Origin {
  const type = config.get("agent").get("type").origin;
  if (type.layer !== "cli" && type.layer !== "default") return type;
  const experiment = run.experiment.source;
  return (experiment.kind === "experiment" ? experiment.root.child("defaults") : source.root)
    .child("agent")
    .child("model");
}

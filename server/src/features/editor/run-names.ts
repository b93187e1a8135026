// Says which of a file's runs get a value.

import { basename } from "pathe";
import { groupBy, unique } from "../../base/collections.ts";
import type { Plan, Run } from "../../framework/plan.ts";
import { isRealFile } from "../../project/location.ts";
import { declaredRuns } from "../../project/runs.ts";
import { shortValue } from "../short-value.ts";
import type { EditorFile } from "./file.ts";
import { subjectFor } from "./plans.ts";

/** One name for each run among `some` plans, with its variants and harnesses only where others of `all` are left out. */
export function nameRuns(
  file: EditorFile,
  some: readonly Plan[],
  all: readonly Plan[],
): { name: string; plan: Plan }[] {
  const runs = unique(all.map(({ run }) => run));
  return [...groupBy(some, ({ run }) => run)].map(([run, plans]) => {
    const whole = all.filter((plan) => plan.run === run);
    const ofVariants = whole.filter(({ variant }) => plans.some((plan) => plan.variant === variant));
    const narrowed = (word: string, among: readonly Plan[], partOf: (plan: Plan) => string | undefined): string[] => {
      const [named, every] = [unique(plans.map(partOf)), unique(among.map(partOf))];
      return named.length < every.length ? [`${word} ${named.map(shown).join("/")}`] : [];
    };
    const isTwin = runs.some((other) => other !== run && nameOf(other) === nameOf(run));
    const words = [
      ...(runs.length > 1 || plans.length === whole.length || run.name ? [shown(nameOf(run))] : []),
      ...(isTwin ? [`#${numberOf(file, run)}`] : []),
      ...narrowed("variant", whole, ({ variant }) => variant.get("variant_id").value),
      ...narrowed("on", ofVariants, ({ harness }) => harness),
    ];
    return { name: words.join(" "), plan: plans[0] };
  });
}

function nameOf({ name, experiment: { source } }: Run): string {
  return name ?? (isRealFile(source.path) ? basename(source.path).replace(/\.ya?ml$/i, "") : "no experiment");
}

/** Its place in the config's list. */
function numberOf(file: EditorFile, { id }: Run): number {
  const subject = subjectFor(file);
  const runs = subject ? declaredRuns(file.workspace, subject.project.configFile, subject.framework.id) : [];
  return runs.findIndex(({ launch }) => launch.id === id) + 1;
}

function shown(name: string | undefined): string {
  return shortValue(name ?? "?", 30);
}

// The harnesses that a project can name: the release's, and those of its plugins.
import { unique } from "../../base/collections.ts";
import { UsageError } from "../../base/errors.ts";
import { didYouMean } from "../../base/words.ts";
import type { Framework } from "../../framework/framework.ts";
import { BUILT_IN_HARNESSES, runsAgent } from "../../framework/matrix/matrix.ts";
import type { Project } from "../../project/project.ts";

export function knownHarnesses({ customHarnesses }: Project, { matrix, pluginTypes }: Framework): string[] {
  return unique([...matrix.agents, ...customHarnesses.keys(), ...pluginTypes.keys()]);
}

export function refuseUnknownHarness(names: readonly string[], project: Project, framework: Framework): void {
  const known = knownHarnesses(project, framework);
  const stranger = names.find((name) => !known.includes(name) && runsAgent(name));
  if (stranger === undefined || framework.hasUnknownFields) return;
  const hint = didYouMean(stranger, known) || " Declare a plugin's under custom-harnesses in task-lint.yaml.";
  const isLater = (BUILT_IN_HARNESSES as string[]).includes(stranger);
  throw new UsageError(`coder-eval ${framework.release} has no harness "${stranger}".${isLater ? "" : hint}`);
}

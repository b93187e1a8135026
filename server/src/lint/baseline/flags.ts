import { dirname } from "../../base/absolute-path.ts";
import type { Flags } from "../../project/flags.ts";
import { pathFrom } from "../../project/location.ts";
import type { Workspace } from "../../project/workspace.ts";
import { givenPath } from "../../project/workspace.ts";
import { digest } from "./candidates.ts";

/** The flags that decide what a lint finds, written the same from any folder and in any order. Empty if none is given. */
export function flagsRecordedIn(baseline: string, workspace: Workspace): string {
  const { release, experiment, types = [], model, defines = [] } = workspace.options;
  const words: Record<Exclude<keyof Flags, "config" | "baseline">, string | string[] | undefined> = {
    release: release && `--coder-eval ${release}`,
    experiment: experiment && `-e ${pathFrom(dirname(baseline), givenPath(workspace, experiment))}`,
    types: types.map((type) => `--type ${type}`).sort(),
    model: model && `--model ${model}`,
    // A baseline is committed, and a value may be a secret.
    defines: defines.map((define) => `-D ${define.replace(/(?<==).*/s, digest)}`).sort(),
  };
  return Object.values(words).flat().filter(Boolean).join(" ");
}

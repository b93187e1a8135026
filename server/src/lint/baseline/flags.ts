import { dirname } from "../../base/absolute-path.ts";
import type { Flags } from "../../project/flags.ts";
import { pathFrom } from "../../project/location.ts";
import { givenPath, type Workspace } from "../../project/workspace.ts";
import { digest } from "./candidates.ts";

/** The flags that decide what a lint finds, written the same from any folder and in any order. Empty if none is given. */
export function flagsRecordedIn(baseline: string, workspace: Workspace): string {
  const { release, experiment, model, driver } = workspace.options;
  const { runs = [], tags = [], excludeTags = [], types = [], defines = [] } = workspace.options;
  const words: Record<Exclude<keyof Flags, "config" | "baseline" | "rules">, string | string[] | undefined> = {
    release: release && `--coder-eval ${release}`,
    experiment: experiment && `-e ${pathFrom(dirname(baseline), givenPath(workspace, experiment))}`,
    runs: runs.map((name) => `--run ${name}`).sort(),
    tags: tags.map((tag) => `--tags ${tag}`).sort(),
    excludeTags: excludeTags.map((tag) => `--exclude-tags ${tag}`).sort(),
    driver: driver && `--driver ${driver}`,
    types: types.map((type) => `--type ${type}`).sort(),
    model: model && `--model ${model}`,
    // A baseline is committed, and a value may be a secret.
    defines: defines.map((define) => `-D ${define.replace(/(?<==).*/s, digest)}`).sort(),
  };
  return Object.values(words).flat().filter(Boolean).join(" ");
}

import type { KeyPath } from "../../base/key-path.ts";
import { agentRows } from "./agent-rows.ts";
import { limitRows } from "./limit-rows.ts";
import { type Feature, ROWS, type Trait } from "./matrix.ts";
import { traitRows } from "./trait-rows.ts";

const ELSEWHERE: Record<Exclude<Feature, keyof typeof agentRows | keyof typeof limitRows>, KeyPath> = {
  docker: ["sandbox", "driver"],
  mock_path_dirs: ["sandbox", "mock_path_dirs"],
  record_cli: ["sandbox", "record_cli"],
  simulation: ["simulation", "enabled"],
  simulator_model: ["simulation", "model"],
};

export const FEATURES = Object.keys(ROWS) as Feature[];
export const TRAITS = Object.keys(traitRows) as Trait[];

/** The key of a task that a row of the matrix speaks of. */
export function pathOfFeature(feature: Feature): KeyPath {
  if (feature in agentRows) return ["agent", feature];
  return feature in limitRows ? ["run_limits", feature] : ELSEWHERE[feature as keyof typeof ELSEWHERE];
}

export function featureAt(path: KeyPath): Feature | undefined {
  return FEATURES.find((feature) => pathOfFeature(feature).join(".") === path.join("."));
}

/** The path in a resolved task for one in an experiment's defaults or variant. */
export function pathInTask(path: KeyPath): KeyPath {
  const inLayer = path.slice(path[0] === "variants" ? 2 : 1);
  return inLayer[0] === "driver" ? ["sandbox", "driver"] : inLayer;
}

import type { KeyPath } from "../../base/key-path.ts";
import { agentRows } from "../../framework/matrix/agent-rows.ts";
import { limitRows } from "../../framework/matrix/limit-rows.ts";
import { type Feature, ROWS } from "../../framework/matrix/matrix.ts";

const ELSEWHERE: Record<Exclude<Feature, keyof typeof agentRows | keyof typeof limitRows>, KeyPath> = {
  docker: ["sandbox", "driver"],
  mock_path_dirs: ["sandbox", "mock_path_dirs"],
  record_cli: ["sandbox", "record_cli"],
  simulation: ["simulation", "enabled"],
  simulator_model: ["simulation", "model"],
};

export const FEATURES = Object.keys(ROWS) as Feature[];

/** The key of a task that a row of the matrix speaks of. */
export function pathOfFeature(feature: Feature): KeyPath {
  if (feature in agentRows) return ["agent", feature];
  return feature in limitRows ? ["run_limits", feature] : ELSEWHERE[feature as keyof typeof ELSEWHERE];
}

export function featureAt(path: KeyPath): Feature | undefined {
  return FEATURES.find((feature) => pathOfFeature(feature).join(".") === path.join("."));
}

/** A value on one line, cut short. */
export function shortValue(value: unknown, room = 80): string {
  const isWords = Array.isArray(value) && value.length > 0 && value.every((item) => typeof item === "string");
  const text = isWords ? value.join(", ") : typeof value === "object" || value === "" ? JSON.stringify(value) : value;
  const characters = [
    ...String(text)
      .slice(0, 4 * room)
      .trim()
      .replace(/\s+/g, " "),
  ];
  return characters.length > room ? `${characters.slice(0, room - 3).join("")}...` : characters.join("");
}

import type { Origin } from "../../framework/origin.ts";

/** What task-lint.yaml means by a text or a free mapping, where its shape cannot say. */
export type ConfigTopic = "release" | "levels" | "harness" | "overrides" | "glob" | "folder" | "expression";

const TOPICS: readonly (readonly [RegExp, ConfigTopic])[] = [
  [/^coder-eval$/, "release"],
  [/^(?:overrides \d+ )?rules$/, "levels"],
  [/^runs \d+ harnesses \d+$/, "harness"],
  [/^runs \d+ set$/, "overrides"],
  [/^(?:\w+ \d+ )?(?:include|exclude|tasks|exclude-tasks|files) \d+$/, "glob"],
  [/^variables \S+$/, "folder"],
  [/^policies \d+ (?:forbid|require)$/, "expression"],
];

export function configTopicOf(origin: Origin): ConfigTopic | undefined {
  if (origin.source.kind !== "config") return undefined;
  const path = origin.path.join(" ");
  return TOPICS.find(([pattern]) => pattern.test(path))?.[1];
}

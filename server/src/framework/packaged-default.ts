import { memoized } from "../base/collections.ts";
import { during, type Release } from "../base/release.ts";
import type { Experiment } from "./fields/experiment.ts";
import type { Framework } from "./framework.ts";
import { type Loaded, loadExperiment } from "./load.ts";
import { Source } from "./origin.ts";

const PACKAGED_DEFAULT = "<packaged default>";

/** The experiment that ships with coder-eval. Its agent and limits lie under every run, also one with `-e`. */
export const packagedDefault = memoized((framework: Framework): Loaded<Experiment> => {
  const { release, learned } = framework;
  const defaults = learned?.packagedDefault ?? packagedValues(learned?.base ?? release);
  const text = JSON.stringify({ experiment_id: "default", defaults, variants: [{ variant_id: "default" }] });
  return loadExperiment(new Source(PACKAGED_DEFAULT, "packaged", text), framework);
});

export function packagedValues(release: Release): Record<string, unknown> {
  return {
    run_limits: { max_turns: during(release, { since: "0.11.1" }) ? 100 : 20, task_timeout: 600, turn_timeout: 300 },
    agent: {
      type: "claude-code",
      model: "claude-sonnet-4-6",
      permission_mode: "acceptEdits",
      allowed_tools: ["Bash", "Read", "Write", "Edit", "Glob", "Grep", "Skill"],
      plugins: null,
      ignore_patterns: [],
    },
    post_run: [{ command: "rm -rf node_modules .npm-prefix", timeout: 30 }],
  };
}

import type { Subject } from "../../project/subject.ts";
import { type Context, defineRule } from "../rule.ts";
import { checkAgents } from "./no-effect/agents.ts";
import { checkContainer } from "./no-effect/container.ts";
import { checkExperiment } from "./no-effect/experiments.ts";
import { checkLiterals } from "./no-effect/literals.ts";
import { checkSwitches } from "./no-effect/switches.ts";
import { checkTemplates } from "./no-effect/templates.ts";

export const settingHasNoEffect = defineRule({
  id: "setting-has-no-effect",
  severity: "warning",
  summary: "coder-eval accepts a setting, and then does nothing with it, or something else.",
  docs: {
    why: `The rule is silent on a value that would change nothing anyway, and where some run of the task does use it. A setting of an experiment that a task could still put to use is info.

| Setting | What happens |
| --- | --- |
| \`defaults.sandbox.template_sources\` | Dropped. Only \`defaults.template_sources\` works |
| A variant's prompt | The mutations of \`defaults\` are skipped |
| \`repeats\` | Ignored where \`n_trials\` is above 1 |
| \`simulation\` | Off without \`enabled: true\` |
| \`stop_when\` | Unused without \`run_limits.stop_early\` |
| \`stdout_match\` | Unused without \`expected_stdout\` |
| \`count_cached_input\`, \`count_cache_creation\` | Unused without a budget of input or total tokens |
| \`sample_per_stratum\` | One stratum, where no row has the \`stratify_field\` |
| \`sandbox.docker\`, and limits on memory, processors and processes | Unused under the tempdir driver, \`network: none\` included |
| \`docker.image\`, \`docker.build\` | Unused with, and without, \`dockerfile_path\` |
| \`env_passthrough\` | Replaces the built-in list, API keys included |
| \`limits.max_disk_mb\`, \`limits.timeout\` | Nothing reads the first. The second bounds only \`uipath_eval\` |
| \`agent.ignore_patterns\` | Read only on the agent of an \`agent_judge\` |
| That agent's \`type\`, system prompt and \`setting_sources\` | Always Claude Code, with its own prompt and no settings |
| Template content named \`build\`, \`dist\`, \`env\` and the like | Not copied. Info unless the task names it |
| \`include_patterns\` | Lets ignored names back in, and filters nothing |
| An ignore pattern with \`/\` or an inner \`*\` | Never matches |
| A \`mock_path_dirs\` entry that is not staged | Skipped |
| A \`repo\` source | Lands in \`repo/\`. Info, where the task never names that folder |
| \`$VAR\` in a model or an image; \`$TASK_DIR\` in a prompt; \`\${row.x}\` with no dataset | Stays as written |
| \`\${row.x}\` in the task's description | Stays as written. Info |`,
    bad: "sandbox: { driver: tempdir, docker: { network: none } }",
    good: "sandbox: { driver: docker, docker: { network: none } }",
    fix: "Unsafe: makes the setting take effect, or removes one that nothing can read. Only the editor offers to remove what could go elsewhere, and to let more of the host's variables into a container.",
  },
  on: {
    task: checkSettings,
    experiment: checkSettings,
  },
});

function checkSettings(subject: Subject, context: Context<never>): void {
  for (const check of [checkExperiment, checkSwitches, checkContainer, checkAgents, checkTemplates, checkLiterals])
    check(subject, context);
}

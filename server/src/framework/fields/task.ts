import { anything, block, defaulted, dictionary, list, model, optional, required } from "../schema/describe.ts";
import { boolean, integer, oneOf, text, textWhere } from "../schema/scalars.ts";
import type { Infer, ModelShape, Type } from "../schema/shapes.ts";
import { agent } from "./agent.ts";
import { anyInteger, atLeastOne, tag, texts } from "./common.ts";
import { criterion } from "./criteria.ts";
import { runLimits } from "./limits.ts";
import { sandbox } from "./sandbox.ts";
import { simulation } from "./simulation.ts";
import { checkTask } from "./task-checks.ts";

const apiRoute = model(
  "api_route",
  {
    route: optional(oneOf("direct", "bedrock", "litellm"), "The backend that judges are called through."),
    model: optional(text, "The model of judges that name none."),
    params: optional(dictionary(anything), "Arguments for LiteLLM."),
    env_params: optional(dictionary(text), "Arguments for LiteLLM, each read from the variable that it names."),
  },
  {
    check(setting, checker) {
      const route = setting.get("route");
      if (route.value === undefined || route.value === "litellm") return;
      const used = [setting.get("params"), setting.get("env_params")].find(({ isSet }) => isSet);
      if (used) checker.conflict(used, `${used.name} needs route: litellm.`, route);
    },
  },
);

export const checkerContext = model("checker_context", {
  api_route: optional(apiRoute, "How judges reach their model."),
});

const INTO_DIRECTORY = {
  until: "0.10.2",
  successor: "Put the reference in a folder of its own, and name that as directory.",
  replacedBy: "directory",
} as const;
const DIRECTORY_DOC = "A folder with a known good solution, relative to the task.";

const reference = model(
  "reference",
  {
    code: optional(text, "A known good solution, inline.", INTO_DIRECTORY),
    file: optional(text, "A file with a known good solution, relative to the task.", {
      ...INTO_DIRECTORY,
      role: "file",
    }),
    directory: [
      optional(text, DIRECTORY_DOC, { until: "0.10.2", role: "folder" }),
      required(
        textWhere((path) => path === "" && "cannot be blank.", { stripped: true }),
        DIRECTORY_DOC,
        { since: "0.11.0", role: "folder" },
      ),
    ],
  },
  {
    check(setting, checker) {
      if (setting.fieldOf("file"))
        checker.exactlyOne(setting.get("code"), setting.get("file"), setting.get("directory"));
    },
  },
);

const dataset = model(
  "dataset",
  {
    paths: optional(texts, "JSON Lines files of rows, relative to the task.", { role: "file" }),
    rows: optional(list(dictionary(anything)), "The rows, inline."),
    id_field: defaulted(text, "id", "The key that names a row."),
    sample_per_stratum: optional(atLeastOne, "Runs at most this many rows for each value of `stratify_field`."),
    stratify_field: defaulted(text, "expected_skill", "The key that groups rows for sampling."),
    sample_seed: optional(anyInteger, "Makes the sample the same in every run."),
  },
  {
    check(setting, checker) {
      const paths = setting.get("paths");
      checker.exactlyOne(paths, setting.get("rows"));
      if (paths.value?.length === 0) checker.invalid(paths, "paths needs at least one file.");
    },
  },
);

const hook = {
  command: required(text, "Run by `/bin/sh` in the sandbox. It gets the host's environment, without `$TASK_DIR`.", {
    role: "shell",
  }),
  timeout: defaulted(integer({ min: 1, max: 300 }), 30, "Seconds that the command may take."),
};

export const preRun = list(
  model("a pre_run command", {
    ...hook,
    fail_on_error: defaulted(boolean, true, "Ends the task as an error if the command fails."),
  }),
);
export const postRun = list(model("a post_run command", hook));

const LEFTOVER = "Delete it.";

const unchecked = model(
  "a task",
  {
    task_id: required(text, "The task's name in reports. No two tasks of a run may share it."),
    description: required(text, "What the task tests, for people."),
    initial_prompt: optional(text, "What the agent is asked to do. `${row.x}` is replaced from the dataset."),
    initial_prompt_file: optional(text, "A file that holds the prompt, relative to the task.", { role: "file" }),
    tags: defaulted(list(tag), [], "Labels by which runs select tasks, such as `smoke` or `mode:build`."),
    skip: defaulted(boolean, false, "Leaves the task out of runs."),
    run_limits: optional(runLimits, "Caps on steps, time and cost. Each key overrides the experiment's default."),
    agent: optional(agent, "The harness and its settings. Each key overrides the experiment's default."),
    sandbox: block(sandbox, "Where the agent works, and what it finds there."),
    success_criteria: required(
      list(criterion),
      "How the work is graded. The task passes only if every gating criterion does.",
    ),
    checker_context: optional(checkerContext, "Settings shared by the task's judges.", { since: "0.11.3" }),
    reference: optional(reference, "A known good solution, hidden from the agent."),
    expected_commands: optional(atLeastOne, "The tool calls that the task should need, for reports."),
    pre_run: defaulted(preRun, [], "Commands that run before the agent, after the experiment's.", { merge: "append" }),
    post_run: defaulted(
      postRun,
      [],
      "Commands that run after grading, before the experiment's. Their exit code is ignored.",
      { merge: "prepend" },
    ),
    dataset: optional(dataset, "Rows, each of which makes one task from this file."),
    suite_id: optional(text, "Set by coder-eval on a dataset row: the task that it came from."),
    row_id: optional(text, "Set by coder-eval on a dataset row: its id."),
    simulation: optional(simulation, "A simulated user who holds a dialog with the agent."),
  },
  { extraKeys: "ignored", retired: { max_iterations: LEFTOVER, llm_reviewer: LEFTOVER } },
);

export type Task = Infer<typeof unchecked>;

export const task: Type<Task, ModelShape> = { ...unchecked, check: checkTask };

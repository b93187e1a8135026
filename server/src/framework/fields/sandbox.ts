import { memoized } from "../../base/collections.ts";
import { during, type Release } from "../../base/release.ts";
import { block, defaulted, dictionary, list, model, nullable, optional, required, union } from "../schema/describe.ts";
import { boolean, float, oneOf, text, textWhere } from "../schema/scalars.ts";
import type { Infer } from "../schema/shapes.ts";
import { anyInteger, driver, ignorePatterns, leavesFolder, positive, texts } from "./common.ts";
import { recordedTool } from "./record-cli.ts";

const starterFile = model("a starter file", {
  path: required(text, "Where in the sandbox the file is written."),
  content: required(text, "The text of the file."),
});

export const templateSource = union("template source type", {
  template_dir: model(
    "a template_dir source",
    {
      path: required(
        text,
        "The folder to copy, relative to the YAML file that names it. `$VAR` expands and must be set.",
        { role: "folder" },
      ),
      mount_point: defaulted(textWhere(leavesFolder), ".", "The folder of the sandbox that receives the copy."),
      include_patterns: defaulted(
        list(textWhere(leavesFolder)),
        [],
        "Globs that let in paths with ignored names, such as `dist`. They filter nothing out.",
      ),
    },
    { doc: "Copies a folder into the sandbox." },
  ),
  starter_files: model(
    "a starter_files source",
    { files: required(list(starterFile), "The files to write.") },
    { doc: "Writes files that are given inline." },
  ),
  repo: model(
    "a repo source",
    { url: required(text, "What to clone."), commit: optional(text, "The commit to check out.") },
    { doc: "Clones a git repository into `repo/` in the sandbox." },
  ),
});

/** The names that a container gets by default, each with the release that added it. */
const PASSED_THROUGH: [string, Release?][] = [
  ["ANTHROPIC_API_KEY API_BACKEND UIPATH_LLM_BACKEND UIPATH_ACCESS_TOKEN UIPATH_URL UIPATH_TENANT_ID"],
  ["UIPATH_ORGANIZATION_ID UIPATH_CLI_DISABLE_VERSION_SYNC AWS_BEARER_TOKEN_BEDROCK AWS_REGION BEDROCK_MODEL"],
  ["TYPESAFE_API_KEY", "0.12.5"],
  ["CLAUDE_CODE_USE_BEDROCK ANTHROPIC_MODEL"],
  ["LITELLM_BASE_URL LITELLM_AUTH_TOKEN LITELLM_MODEL LITELLM_SMALL_MODEL", "0.9.0"],
  ["LITELLM_COST_LOG", "0.9.2"],
  ["CODEX_API_KEY CODEX_BASE_URL CODEX_MODEL GEMINI_API_KEY ANTIGRAVITY_MODEL"],
  ["OPENROUTER_API_KEY", "0.12.0"],
  ["HOME"],
];

const passedThrough = memoized((release: Release): string[] =>
  PASSED_THROUGH.flatMap(([names, since]) => (during(release, { since }) ? names.split(" ") : [])),
);

/** The root, and the folder where coder-eval keeps its own files in a container. */
export function isReservedInContainer(path: string): boolean {
  return /^\/+$|^\/work(?:\/|$)/.test(path);
}

const workingDirectory = textWhere((path) => {
  if (path !== "auto" && !path.startsWith("/")) return "must be auto or an absolute path.";
  return isReservedInContainer(path) && "cannot be / or lie in /work, which coder-eval keeps for itself.";
});

const build = model("docker.build", {
  buildkit: optional(boolean, "Turns BuildKit on or off. Unset follows the environment."),
  args: defaulted(dictionary(text), {}, "Build arguments. `$VAR` expands in a value."),
  secrets: defaulted(texts, [], "Values for `docker build --secret`."),
  extra_args: defaulted(texts, [], "More arguments for `docker build`."),
});

const docker = model("sandbox.docker", {
  image: defaulted(
    text,
    (release) => `coder-eval-agent:${release}`,
    "The image to run in. `dockerfile_path` takes precedence.",
  ),
  dockerfile_path: optional(text, "A Dockerfile to build the image from, relative to the task.", { role: "file" }),
  build: block(build, "Options for building `dockerfile_path`."),
  network: defaulted(oneOf("bridge", "none"), "bridge", "The container's network."),
  working_dir: optional(
    workingDirectory,
    "Where the agent works in the container: an absolute path, or `auto` for the image's own.",
  ),
  env_passthrough: defaulted(
    texts,
    passedThrough,
    "The host variables that the container gets. It replaces the built-in list, API keys included.",
  ),
  env_passthrough_extra: defaulted(
    texts,
    [],
    "More host variables for the container. The lists of all layers add up.",
    { merge: "append" },
  ),
  extra_mounts: defaulted(texts, [], "Bind mounts, each `source:destination` with an optional `:ro` or `:rw`."),
});

const resources = model("sandbox.limits", {
  timeout: defaulted(anyInteger, 300, "Seconds for a uipath_eval criterion. It bounds nothing else."),
  max_memory_mb: optional(anyInteger, "The container's memory, in MiB."),
  max_cpus: optional(float({ above: 0 }), "The container's share of processors."),
  max_pids: optional(positive, "The most processes in the container."),
  max_disk_mb: optional(anyInteger, "Accepted, but nothing reads it."),
});

const python = model("sandbox.python", {
  env_packages: defaulted(texts, [], "Packages to install in the virtual environment."),
});
const node = model("sandbox.node", { env_packages: defaulted(texts, [], "npm packages to install in the sandbox.") });

export const sandbox = model(
  "sandbox",
  {
    driver: defaulted(driver, "tempdir", "Where the task runs: a temporary folder on the host, or a container."),
    docker: block(docker, "The container. Unused under the tempdir driver."),
    python: nullable(block(python, "A virtual environment for the sandbox. `null` makes none.")),
    node: optional(node, "Node packages for the sandbox."),
    limits: block(resources, "Limits on the container's resources."),
    template_sources: optional(
      list(templateSource),
      "What the sandbox starts with. The experiment's sources are applied after these.",
      { merge: "append" },
    ),
    mock_path_dirs: optional(texts, "Folders of the sandbox to put first on the agent's PATH."),
    record_cli: optional(
      list(recordedTool),
      "Programs to replace with a stand-in that logs each call for cli_called.",
      { since: "0.9.6" },
    ),
    ignore_patterns: ignorePatterns(
      "More names to leave out when a template is copied. `!name` lets a built-in one back in.",
    ),
  },
  {
    check(setting, checker) {
      const [first, ...rest] = setting.get("template_sources").items();
      const late = rest.find((source) => source.as("repo"));
      if (first && late) checker.conflict(late, "There can be one repo source, and it has to come first.", first);
    },
  },
);

export type Sandbox = Infer<typeof sandbox>;
export type TemplateSource = Infer<typeof templateSource>;

import { describe, test } from "vitest";
import { checkRule } from "../support/fixture.ts";

const check = (fixture, flags) => void checkRule("setting-has-no-effect", fixture, flags);
const experiment = (text, variants = "[{ variant_id: a }]") =>
  `\n# file: experiment.yaml\nexperiment_id: e\n${text}\nvariants: ${variants}\n`;
const criterion = (fields) => `success_criteria: [{ description: d, ${fields} }]`;
const docker = (fields) => `sandbox: { driver: docker, docker: { ${fields} } }`;
const judge = (agent) => criterion(`type: agent_judge, prompt: p, agent: { ${agent} }`);
const template = (more = "", sandbox = "") =>
  `sandbox: { ${sandbox} template_sources: [{ type: template_dir, path: app, ${more} }] }`;
const sample = (more) => `dataset: { sample_per_stratum: 1, ${more} rows: [{ id: a, kind: x }, { id: b, kind: y }] }`;
const FILES = "\n# file: Dockerfile\n# file: app/main.py\n# file: app/mocks/gh\n# file: app/__pycache__/main.pyc";

describe("in a task", () => {
  test.each([
    "simulation: { persona: p, goal: g }",
    "run_limits: { count_cached_input: true, max_output_tokens: 9 }",
    "run_limits: { count_cache_creation: true }",
    criterion("type: run_command, command: a, stdout_match: contains"),
    sample(""),
    sample("stratify_field: knd, sample_seed: 1,"),
    "sandbox: { docker: { network: none, image: ours } }",
    "sandbox: { driver: tempdir, limits: { max_memory_mb: 512, max_cpus: 1 } }",
    "sandbox: { driver: docker, limits: { max_disk_mb: 512 } }",
    "sandbox: { limits: { timeout: 60 } }",
    docker("image: ours, dockerfile_path: Dockerfile"),
    docker("build: { args: { A: b } }"),
    docker("env_passthrough: [MY_TOKEN]"),
    docker("image: 'ours:${TAG}'"),
    "agent: { model: $MODEL }",
    "agent: { ignore_patterns: [data] }",
    "agent: { additional_ignore_patterns: [data] }",
    judge("type: codex"),
    judge("type: claude-code, system_prompt: Be strict."),
    judge("type: claude-code, setting_sources: [project]"),
    "sandbox: { ignore_patterns: [src/data] }",
    "sandbox: { ignore_patterns: ['test_*.py'] }",
    "sandbox: { ignore_patterns: ['*cache*'] }",
    "sandbox: { ignore_patterns: ['!dist/'] }",
    template("include_patterns: ['*.py']"),
    template("", "mock_path_dirs: [app/mocks],"),
    "initial_prompt: Read $TASK_DIR/spec.md.",
    "initial_prompt: Greet ${row.name} and ${row.friend}.",
    "dataset: { rows: [{ id: a, a-b: c }] }\ninitial_prompt: Greet ${row.a-b}.",
  ])("reports %s", (line) => check(`${line} #! warning${FILES}`));

  test.each([
    "simulation: { enabled: false, persona: p, goal: g }",
    "run_limits: { count_cached_input: true, max_total_tokens: 9 }",
    "run_limits: { count_cached_input: false }",
    criterion("type: run_command, command: a, stdout_match: exact"),
    criterion("type: run_command, command: a, stdout_match: regex, expected_stdout: b"),
    sample("stratify_field: kind,"),
    "sandbox: { docker: { network: bridge, extra_mounts: [], build: {} } }",
    "sandbox: { driver: docker, limits: { max_memory_mb: 512, max_disk_mb: null, timeout: 300 } }",
    `sandbox: { limits: { timeout: 60 } }\n${criterion("type: uipath_eval, agent_name: a, eval_set: b, thresholds: {}")}`,
    docker("dockerfile_path: Dockerfile, build: { args: { A: $B } }"),
    docker("env_passthrough: [ANTHROPIC_API_KEY]"),
    docker("env_passthrough: [CLAUDE_CODE_OAUTH_TOKEN]"),
    "sandbox: { driver: docker, mock_path_dirs: [bin], docker: { image: ours, working_dir: auto } }",
    `initial_prompt: 'Fix for row in rows: print(f"\${row.price}")'`,
    "agent: { ignore_patterns: [] }",
    judge("type: claude-code, ignore_patterns: [data], setting_sources: []"),
    "sandbox: { ignore_patterns: ['*.log', 'tmp*', '!dist', node_modules/] }",
    template("include_patterns: ['dist/*']"),
    template("", "mock_path_dirs: [./mocks/, .venv/bin],"),
    "sandbox: { mock_path_dirs: [bin] }\npre_run: [{ command: sh setup.sh }]",
    "initial_prompt: Read $HOME/spec.md, which costs $5.",
    "initial_prompt: 'Fix rows.map((row) => `${row.name}`).'",
  ])("is silent on %s", (line) => check(line + FILES));

  test("a misspelt or misplaced key is the one fault", () => {
    check("simulation: { enable: true, persona: p, goal: g }");
    check("driver: docker\nsandbox: { docker: { network: none } }");
    check(criterion("type: run_command, command: a, stdout_match: regex, expected_stdot: b"));
  });

  test("a row in the description is info", () => {
    check("description: Greets ${row.id}. #! info\ndataset: { rows: [{ id: a }] }");
  });

  test("stop_when needs the run's switch", () => {
    const armed = criterion("type: command_executed, stop_when: pass");
    const flags = { release: "0.9.4" };
    check(`${armed} #! warning`, flags);
    check(armed + experiment("defaults: { run_limits: { stop_early: true } }"), flags);
    check(`${armed}\nrun_limits: { stop_early: false }`, flags);
  });

  test("one variant that uses a setting is enough", () => {
    check(
      `sandbox: { docker: { network: none } }${experiment("", "[{ variant_id: a }, { variant_id: b, driver: docker }]")}`,
    );
    check(`simulation: { persona: p, goal: g }${experiment("", "[{ variant_id: a, simulation: { enabled: true } }]")}`);
  });

  test("it is info where an unknown run may use it", () => {
    const unpaired = experiment("").replace("experiment.yaml", "other.yaml");
    check(`sandbox: { docker: { network: none } } #! info${unpaired}`);
    check(`sandbox: { driver: tempdir, docker: { network: none } } #! warning${unpaired}`);
  });

  test("template content with an ignored name", () => {
    const files = "\n# file: app/web/dist/main.js";
    check(`${template()} #! info${files}`);
    check(`${template()} #! warning\ninitial_prompt: Patch web/dist/main.js.${files}`);
    check(template("include_patterns: ['web/*']") + files);
    check(template("include_patterns: ['*.js']") + files);
    check(`${template("include_patterns: ['*.txt']")} #! warning${files}`);
    check(template("", "ignore_patterns: ['!dist'],") + files);
    check(template("", "ignore_patterns: [web],") + files);
  });

  test("a clone lands in repo/", () => {
    const clone = "sandbox: { template_sources: [{ type: repo, url: u }] }";
    check(`${clone} #! info`);
    check(`${clone}\n${criterion("type: file_exists, path: repo/out.txt")}`);
  });
});

describe("in an experiment", () => {
  test("template sources under sandbox are dropped", () => {
    check(experiment("defaults: { sandbox: { template_sources: [{ type: repo, url: u }] } } #! warning"));
    check(experiment("defaults: { sandbox: { template_sources: [] } }"));
  });

  test("a variant's prompt skips the shared mutations", () => {
    const mutations = "defaults: { prompt_mutations: [{ type: prefix, content: a }] }";
    check(experiment(mutations, "[{ variant_id: a, initial_prompt: b }] #! warning"));
    check(experiment(mutations));
  });

  test("n_trials takes the place of repeats", () => {
    const dialog = (trials) => `simulation: { enabled: true, persona: p, goal: g, n_trials: ${trials} }`;
    check(dialog(2) + experiment("defaults: { repeats: 3 } #! warning"));
    for (const trials of [1, 3]) check(dialog(trials) + experiment("defaults: { repeats: 3 }"));
  });

  test("what a task could still use is info", () => {
    check(experiment("defaults: { sandbox: { docker: { network: none } } } #! info"));
    check(experiment("defaults: { driver: docker, sandbox: { docker: { network: none } } }"));
  });

  test("a shared image gives way to a task's Dockerfile", () => {
    check(`${docker("dockerfile_path: Dockerfile")}${experiment(`defaults: { ${docker("image: ours")} }`)}${FILES}`);
  });

  test("each variant is judged by itself", () => {
    const variants = `
  - { variant_id: a, simulation: { persona: p, goal: g } } #! warning
  - { variant_id: b, simulation: { persona: p, goal: g, enabled: true } }
  - { variant_id: c, agent: { model: $MODEL } } #! warning`;
    check(experiment("", variants));
  });
});

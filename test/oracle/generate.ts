import fc from "fast-check";
import { uniqueBy } from "../../server/src/base/collections.ts";
import { agent, CLAUDE_SDK_OPTIONS } from "../../server/src/framework/fields/agent.ts";
import { experiment } from "../../server/src/framework/fields/experiment.ts";
import { task } from "../../server/src/framework/fields/task.ts";
import { branchesAt, fieldsAt } from "../../server/src/framework/schema/shapes.ts";

/** The files that generated tasks and experiments name. */
export const SUPPORT_FILES = {
  "prompt.md": "\n From a file, for ${row.id}.\r\nLine two.\n",
  "blank.md": " \n",
  Dockerfile: "FROM scratch\n",
  "template/a.txt": "a",
  "rows.jsonl": ["a", "b", 7, "d.1", "e", "f", "g"]
    .map((id, n) => `{"id": ${JSON.stringify(id)}, "label": "${"xy"[n % 2]}", "n": ${n}.0, "name": "row${n}"}\n`)
    .join(""),
};

/** YAML that `toYaml` writes as it is, for values that JSON cannot say. */
const raw = (yaml) => `\0${yaml}`;

export function toYaml(value) {
  return JSON.stringify(value).replace(/"\\u0000((?:[^"\\]|\\.)*)"/g, (_, yaml) => JSON.parse(`"${yaml}"`));
}

const TEXTS = ["a", "b", "two words", "long enough to pass", " padded ", "é\n", "${row.id}", "{name}", "$HOME"];
const PROMPTS = ["Do it.", "Hello {name}, see ${row.id}\n", "aXbXc", "", " "];
const VERBS = ["get", "get all", "set", "list -1"];

/** By key: texts that pass its validator, and that meet other keys' texts often enough to matter. */
const TEXTS_OF = {
  experiment_id: ["one", "a-2"],
  variant_id: ["a", "b", "c", "d", "e", "f g"],
  tags: ["smoke", "mode:build", "a-1"],
  initial_prompt: PROMPTS,
  system_prompt: PROMPTS,
  initial_prompt_file: ["prompt.md", "./template/../blank.md"],
  system_prompt_file: ["prompt.md", "blank.md"],
  dockerfile_path: ["Dockerfile", "$SUITE/Dockerfile"],
  path: ["template", "${SUITE}/template/", "/opt//x/./y", "../up", "${row.id}"],
  paths: ["rows.jsonl"],
  id_field: ["id", "name"],
  stratify_field: ["label", "n", "none"],
  working_dir: ["auto", "/srv"],
  tool: ["uip", "gh", "az"],
  verb: VERBS,
  verb_any_of: VERBS,
  command: ["true", "echo ${row.id}", "diff $REFERENCE_DIR/a a"],
  files: ["a.txt", "$TASK_DIR/a", "$REFERENCE_DIR/a"],
  pattern: ["X", "(\\w)X", "^", "\\s+", "(?P<n>o)"],
  replacement: ["-", "[\\g<0>]", "\\1\\n", ""],
  matches_regex: ["^a+$", "(?i)b"],
  criteria: ["a", "b", "c"],
  expected: ["a", "b"],
};

const KEYS_OF = {
  sdk_options: ["effort", "effort", "effort", ...CLAUDE_SDK_OPTIONS.slice(0, 6)],
  claude_settings: ["env", "permissions", "autoCompactWindow"],
  variables: ["name", "x"],
};

/** In how many of 20 mappings an optional key is written. Keys that often clash with others are rare. */
// biome-ignore format: a table
const CHANCE_OF = {
  initial_prompt: 17, defaults: 16, agent: 9, sandbox: 8, run_limits: 7, docker: 8, reference: 6, paths: 10, rows: 10,
  verb: 14, equals: 12, expected: 16, route: 12, persona: 18, goal: 18, responses: 12, prompt_mutations: 5,
  sample_per_stratum: 10, sample_seed: 15, stratify_field: 10, directory: 8, file: 8,
  initial_prompt_file: 1, system_prompt_file: 2, context_window: 1, suite_thresholds: 1, verb_any_of: 2,
};
const USUAL_CHANCE = 3;

// biome-ignore format: a table
const ODD_VALUES = [
  null, true, false, 0, 1, -1, 2, 0.5, 1.5, 100, 101, 256, 301, 1e7, "", " ", "x", "1", " 7 ", "1.0", "0.5", "1_0", "yes",
  "OFF", "nan", "-inf", "1e3", "٣", "../x", "/x", "a\n", "\u001c", "${row.nope}", "${row.n}", "$UNSET_VARIABLE", "none",
  "codex", "--flag", "(", [], [[]], ["x"], [1], [null], [{}], {}, { x: 1 }, { type: "x" }, { x: { y: null } },
  ...[".inf", ".nan", "1.0", "-0.0", "1.0e+20", "123456789012345678901", "'123456789012345678901'", "0x1f", "1:30",
    "2024-01-02", "2024-01-02 03:04:05.5 +01:30", "!!binary eA==", "!!binary MQ==", "!!set {x}", "!!omap [x: 1]",
    "{1: x}", "{on: x, ~: y}"].map(raw),
];

const pick = (values) => fc.constantFrom(...values);
const sometimes = (chance, arbitrary, otherwise) =>
  fc.oneof({ weight: chance, arbitrary }, { weight: 20 - chance, arbitrary: fc.constant(otherwise) });
const anyValue = pick([1, 2.5, true, null, "long enough to pass", "low", [1, "a"], { a: { b: 1 } }, { a: { c: [2] } }]);
const row = fc.record({ id: pick(["a", "b", "c", 1, 2.5, true]), name: pick(["p", "q", "r"]), label: anyValue });

/** Tasks with the experiment and the flags that they run under. Most values are valid; their combinations need not be. */
export function scenarios(release) {
  const shapes = new Shapes(release);
  return fc.record({
    task: shapes.of(task),
    experiment: sometimes(12, shapes.of(experiment)),
    type: sometimes(5, pick(branchesAt(agent, release).map(([tag]) => tag))),
    set: sometimes(6, fc.array(shapes.define(), { minLength: 1, maxLength: 3 }).map(Object.fromEntries)),
  });
}

class Shapes {
  constructor(readonly release) {}

  of(shape, key = "") {
    switch (shape.kind) {
      case "any":
        return anyValue;
      case "scalar":
        return scalar(shape, key);
      case "either":
        return fc.oneof(this.of(shape.main, key), this.of(shape.short, key));
      case "list": {
        const minLength =
          shape.minItems || (/^(?:success_criteria|variants|paths|rows|verb_any_of)$/.test(key) ? 1 : 0);
        return fc.array(key === "rows" ? row : this.of(shape.item, key), {
          minLength,
          maxLength: key === "paths" ? 1 : 2,
        });
      }
      case "dictionary":
        if (shape.afterMerge) return this.of(shape.afterMerge, key);
        return fc.dictionary(pick(KEYS_OF[key] ?? ["a", "b"]), this.of(shape.item, key), { minKeys: 1, maxKeys: 2 });
      case "union": {
        const aliases = Object.entries(shape.aliases ?? {}).map(([name, { tag }]) => [name, shape.branches[tag]]);
        const typed = [...branchesAt(shape, this.release), ...aliases].map(([type, model]) => this.model(model, type));
        return shape.untagged
          ? fc.oneof(fc.oneof(...typed), typed[0], this.model(shape.untagged, null))
          : fc.oneof(...typed);
      }
      default:
        return this.model(shape);
    }
  }

  /** The path and the value of one -D. */
  define(shape = task, path = []) {
    const models = shape.kind === "union" ? branchesAt(shape, this.release).map(([, model]) => model) : [shape];
    const fields = [...new Map(models.flatMap((model) => [...fieldsAt(model, this.release)]))].filter(
      ([key]) => path.length > 0 || /^(?:agent|run_limits|sandbox)$/.test(key),
    );
    return fc.oneof(
      ...fields.map(([key, { shape: inner }]) => {
        const value = key === "type" ? pick(["codex", "claude-code"]) : sometimes(18, this.of(inner, key), null);
        const whole = fc.tuple(fc.constant([...path, key].join(".")), value);
        if (KEYS_OF[key])
          return fc.oneof(whole, fc.tuple(pick(KEYS_OF[key].map((name) => `agent.${key}.${name}`)), anyValue));
        if (inner.kind !== "model" && inner.kind !== "union") return whole;
        return path.length === 0 ? this.define(inner, [key]) : fc.oneof(whole, this.define(inner, [...path, key]));
      }),
    );
  }

  model(model, type) {
    const fields = [...fieldsAt(model, this.release)].map(([key, field]) => {
      if (key === "type" && type !== undefined)
        return [key, type ? fc.constant(type) : pick([undefined, undefined, null])];
      const value = field.nullable ? sometimes(19, this.of(field.shape, key), null) : this.of(field.shape, key);
      const chance = key === "initial_prompt" && model !== task ? USUAL_CHANCE : (CHANCE_OF[key] ?? USUAL_CHANCE);
      return [key, field.fallback ? sometimes(chance, value) : value];
    });
    const aliases = [...fieldsAt(model, this.release)].flatMap(([key, { alias, shape }]) =>
      alias ? [[alias, sometimes(1, this.of(shape, key))]] : [],
    );
    return fc.record(Object.fromEntries([...fields, ...aliases]));
  }
}

function scalar({ options, numeric, expected }, key) {
  if (options) return pick(options);
  if (expected === "true or false") return pick([true, false, true, false, "yes", 0]);
  if (!numeric) return pick(TEXTS_OF[key] ?? TEXTS);
  if (key === "context_window") return pick([32_768, 100_000, 1_000_000]);
  const { min, above, max, whole } = numeric;
  const low = min ?? (above === undefined ? 0 : above + 1);
  return pick([low, low, `${low}`, max ?? low + 1, whole ? low + 2 : low + 0.5, raw(`${low}.0`)]);
}

/** One of the scenarios with one value replaced, dropped or repeated. A rare field is hit as often as a common one. */
export function mutationsOf(valid) {
  const places = uniqueBy(
    valid.flatMap((scenario) => placesIn(scenario, JSON.stringify(scenario))).filter(({ path }) => path.length > 1),
    ({ field }) => field,
  );
  const replace = (value) => (holder, key) => Object.assign(holder, { [key]: value });
  const drop = (holder, key) => (Array.isArray(holder) ? holder.splice(key, 1) : delete holder[key]);
  const repeat = (holder, key) => replace(holder[key])(holder, Array.isArray(holder) ? holder.length : `${key}s`);
  const change = fc.oneof(
    { weight: 4, arbitrary: pick(ODD_VALUES).map(replace) },
    { weight: 1, arbitrary: pick([drop, repeat]) },
  );
  return fc.tuple(pick(places), change).map(([{ plain, path }, apply]) => {
    const copy = JSON.parse(plain);
    apply(
      path.slice(0, -1).reduce((holder, key) => holder[key], copy),
      path.at(-1),
    );
    return copy;
  });
}

function placesIn(value, plain, path = [], field = "") {
  if (value === undefined) return [];
  const entries = typeof value === "object" && value !== null ? Object.entries(value) : [];
  const step = (key) => (Array.isArray(value) ? "[]" : ` ${value.type ?? ""}.${key}`);
  return [
    { plain, path, field },
    ...entries.flatMap(([key, inner]) => placesIn(inner, plain, [...path, key], field + step(key))),
  ];
}

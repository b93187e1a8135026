import { groupBy } from "../base/collections.ts";
import { UsageError } from "../base/errors.ts";
import { didYouMean } from "../base/words.ts";
import type { Entry, ScalarNode, YamlNode } from "../yaml/nodes.ts";
import { parseYaml } from "../yaml/parse.ts";
import { NEWEST_VOCABULARY, type Vocabulary } from "./models.ts";
import { Origin, Source } from "./origin.ts";
import type { Problem } from "./problem.ts";
import { fieldsAt, type Shape } from "./schema/shapes.ts";
import { fieldIn, modelsOf } from "./schema/walk.ts";
import { Setting } from "./setting.ts";

export const COMMAND_LINE = "<command line>";

const ROOTS = ["agent", "run_limits", "sandbox"] as const;
export type OverrideRoot = (typeof ROOTS)[number];

/** One value of the top layer: `-D`, `--model` or `--type`, from the command line or from a run in the config. */
export interface Override {
  readonly path: readonly string[];
  readonly origin: Origin;
}

/** `-D run_limits.max_turns=5`. The value is YAML, except that yes, no, on and off stay words. */
export function parseDefine(assignment: string): Override {
  const equals = assignment.indexOf("=");
  const [path, value] = [assignment.slice(0, Math.max(equals, 0)).trim(), assignment.slice(equals + 1)];
  if (path === "") throw new UsageError(`-D takes path=value, not "${assignment}".`);
  const prefix = `-D ${path}=`;
  // Line breaks stand in for the prefix, so that offsets fit the flag and the value still starts a line.
  const { root, problems } = parseYaml("\n".repeat(prefix.length) + value);
  if (problems[0]) throw new UsageError(`The value of -D ${path} is not YAML. ${problems[0].message}`);
  const word = /^(?:yes|no|on|off)$/i.test(value.trim());
  const node = word
    ? textNode(value, prefix.length)
    : (root ?? { ...textNode("", prefix.length), datum: { type: "null", value: null } });
  return flagOverride(path, prefix, value, node);
}

/** `--type codex` or `--model x`. */
export function flagValue(flag: string, path: string, value: string): Override {
  return flagOverride(path, `${flag} `, value, textNode(value, flag.length + 1));
}

/** Why coder-eval would refuse to set this path, if it would. */
export function refuseOverridePath(
  path: readonly string[],
  { release, newerVersion, models }: Vocabulary = NEWEST_VOCABULARY,
): string | undefined {
  const name = path.join(".");
  if (!hasRoot(path)) return rootless(path);
  let holder: Shape = models.task;
  for (const key of path) {
    if ((holder.kind === "either" ? holder.main : holder).kind === "dictionary") break;
    const field = fieldIn(holder, key, release);
    if (!field) {
      const keys = modelsOf(holder, release).flatMap((model) => [...fieldsAt(model, release).keys()]);
      return `coder-eval ${newerVersion ?? release} has no setting ${name}.${didYouMean(key, keys)}`;
    }
    holder = field.shape;
  }
  return undefined;
}

function hasRoot(path: readonly string[]): boolean {
  return path.length > 1 && ROOTS.some((root) => root === path[0]);
}

function rootless(path: readonly string[]): string {
  return `${path.join(".")} cannot be set: a path starts with agent., run_limits. or sandbox.`;
}

/** Only under a newer release do such paths get as far as a plan. */
export function rootlessOverrides(overrides: readonly Override[]): Problem[] {
  return overrides
    .filter(({ path }) => !hasRoot(path))
    .map(({ path, origin }) => ({ kind: "unknown-key", at: origin, message: rootless(path), effect: "aborts" }));
}

/** The overrides under one root as one layer, or none. A later one replaces what an earlier one put at its path. */
export function overrideLayers(overrides: readonly Override[], root: OverrideRoot): Setting[] {
  const layer = overrides
    .filter(({ path }) => path[0] === root && hasRoot(path))
    .reduce((held: Setting | undefined, { path, origin }) => assigned(held, path.slice(1), origin), undefined);
  return layer ? [layer] : [];
}

/** One command line may not set a path twice. A flag that changes a run of the config is no such case. */
export function repeatedOverrides(overrides: readonly Override[]): Problem[] {
  const flags = overrides.filter(({ origin }) => origin.source.kind === "flags");
  return [...groupBy(flags, ({ path }) => path.join("."))].flatMap(([name, [, second]]) =>
    second
      ? [
          {
            kind: "invalid-combination",
            at: second.origin,
            message: `Two flags set ${name}. Keep one.`,
            effect: "aborts",
          },
        ]
      : [],
  );
}

function assigned(holder: Setting | undefined, [key, ...rest]: readonly string[], origin: Origin): Setting {
  if (key === undefined) return Setting.raw(origin);
  return new Setting(origin, new Map(holder?.children).set(key, assigned(holder?.children?.get(key), rest, origin)));
}

function textNode(value: string, start: number): ScalarNode {
  return { kind: "scalar", style: "plain", datum: { type: "string", value }, start, end: start + value.length };
}

function flagOverride(path: string, prefix: string, written: string, value: YamlNode): Override {
  const entry: Entry = { key: { ...textNode(path, 0), end: prefix.length - 1 }, value };
  const text = prefix + written;
  const root: YamlNode = {
    kind: "mapping",
    entries: new Map([[path, entry]]),
    flow: false,
    start: 0,
    end: text.length,
  };
  const source = new Source(COMMAND_LINE, "flags", text, { root, problems: [], repeatedKeys: [], comments: [] });
  return { path: path.split("."), origin: new Origin(source, value, source.root, path) };
}

// What `explain` says, in Markdown, of a key, a criterion type or a harness in the project's release.
import { groupBy, lookUp, unique } from "../../base/collections.ts";
import { type KeyPath, parseKeyPath } from "../../base/key-path.ts";
import { during, formatRange, type ReleaseRange } from "../../base/release.ts";
import { listOf } from "../../base/words.ts";
import type { Framework } from "../../framework/framework.ts";
import { featureAt, pathInTask } from "../../framework/matrix/features.ts";
import type { Feature } from "../../framework/matrix/matrix.ts";
import { packagedDefault } from "../../framework/packaged-default.ts";
import {
  branchesAt,
  expectationOf,
  type Field,
  fieldsAt,
  type Shape,
  type UnionShape,
} from "../../framework/schema/shapes.ts";
import { matrixLines } from "../parity/release-matrix.ts";
import { releaseCaveat } from "../release-caveat.ts";
import { allKeys, type KeyEntry, keysNamed } from "./keys.ts";

const MERGES = {
  append: "The lists of all layers add up, the higher layer's last.",
  prepend: "The lists of all layers add up, the higher layer's first.",
  replace: "A higher layer replaces it whole.",
};

/** Undefined for a topic that is none of these. */
export function explainTopic(topic: string, framework: Framework): string | undefined {
  const sections = harnessSections(topic, framework) ?? typeSections(topic, framework) ?? keySections(topic, framework);
  const caveat = releaseCaveat(framework) ?? `This is about coder-eval ${framework.release}.`;
  return sections && `${[...sections, caveat].filter(Boolean).join("\n\n")}\n`;
}

/** What a misspelt topic may mean. */
export function topicNames(framework: Framework): string[] {
  const names = allKeys(framework).flatMap(({ keys, owner }) => [
    keys.join("."),
    keys.at(-1) ?? "",
    ...(owner ? [owner.tag, [owner.tag, ...owner.keys].join(".")] : []),
  ]);
  return unique(names);
}

export function listTopics(framework: Framework): string {
  const { models, release, pluginTypes } = framework;
  const harnesses = unique([...tagsOf(models.agent, framework), ...pluginTypes.keys()]);
  return [
    `Criterion types\n  ${tagsOf(models.criterion, framework).join(", ")}\n`,
    `Harnesses\n  ${harnesses.join(", ")}\n`,
    `Keys of a task (a path such as run_limits.max_turns works too)\n  ${[...fieldsAt(models.task, release).keys()].join(", ")}\n`,
  ].join("\n");
}

function tagsOf(union: UnionShape, { release }: Framework): string[] {
  return [...branchesAt(union, release).map(([tag]) => tag), ...Object.keys(union.aliases ?? {})];
}

function harnessSections(name: string, framework: Framework): string[] | undefined {
  const { models, release, pluginTypes, matrix } = framework;
  const model = lookUp(models.agent.branches, name) ?? pluginTypes.get(name);
  if (!model) return undefined;
  const isDeclared = !lookUp(models.agent.branches, name);
  const head = [`# ${name}`, `A harness. ${isDeclared ? "Declared in task-lint.yaml." : model.doc}`];
  if (!during(release, model.range ?? {})) return [...head, absence(model.range ?? {})];
  const shared = fieldsAt(models.agent.untagged ?? model, release);
  const own = [...fieldsAt(model, release)].filter(([key]) => !shared.has(key));
  const said = matrixLines(matrix, [name]).flatMap(({ setting, cells }) =>
    cells.flatMap(({ state, note }) => (state === "unknown" ? [] : { name: `\`${setting}\``, state, note })),
  );
  return [
    ...head,
    keyList("Its own keys under `agent`", own, framework),
    "## What it does with each setting",
    stateList(said) || "Nothing is known. `custom-harnesses` in task-lint.yaml can say.",
  ];
}

function typeSections(name: string, framework: Framework): string[] | undefined {
  const { models, release } = framework;
  const { branches, aliases, retired } = models.criterion;
  const alias = lookUp(aliases, name);
  const model = lookUp(branches, alias?.tag ?? name);
  const advice = lookUp(retired, name);
  if (!model) return advice ? [`# ${name}`, `A criterion type that coder-eval no longer has. ${advice}`] : undefined;
  const head = [`# ${name}`, `A criterion type. ${alias?.doc ?? model.doc}`];
  if (!during(release, model.range ?? {})) return [...head, absence(model.range ?? {})];
  const settled = ["type", ...Object.keys(alias?.forces ?? {})];
  const fields = [...fieldsAt(model, release)].filter(([key]) => !settled.includes(key));
  return [...head, keyList("Keys", fields, framework)];
}

function keySections(topic: string, framework: Framework): string[] | undefined {
  const named = keysNamed(topic, allKeys(framework));
  const current = named.filter(({ isInRelease }) => isInRelease);
  const byPath = [...groupBy(current.length > 0 ? current : named, ({ path }) => path)];
  return byPath.length === 0 ? undefined : byPath.flatMap(([path, entries]) => pathSections(path, entries, framework));
}

/** The entries of one path differ in the type that they lie in. */
function pathSections(path: string, entries: readonly [KeyEntry, ...KeyEntry[]], framework: Framework): string[] {
  const [{ file, keys, field, owner, isInRelease, history }] = entries;
  const title = [`# ${path}`, `A key of ${file}.`];
  if (!isInRelease) {
    const range = {
      since: history[0]?.since ?? lookUp(owner?.union.branches, owner?.tag ?? "")?.range?.since,
      until: field.until,
    };
    return [...title, field.doc, `${absence(range)} ${field.successor ?? ""}`.trim()];
  }
  if (keys.at(-1) === "type" && owner?.keys.length === 1) return [...title, typeList(owner.union, framework)];
  const meanings = [...groupBy(entries, (entry) => describeField(entry.field, framework))].map(([meaning, alike]) => {
    const tags = unique(alike.flatMap((entry) => entry.owner?.tag ?? []));
    const isOnAll = !owner || tags.length >= branchesAt(owner.union, framework.release).length;
    return `${isOnAll ? "It" : `On ${listOf(tags)} it`} takes ${meaning}`;
  });
  const inTask = pathInAnyTask(entries[0]);
  const packaged = inTask.length > 1 ? packagedDefault(framework).view.get("defaults").at(inTask) : undefined;
  const feature = featureAt(inTask);
  return [
    ...title,
    ...meanings,
    packaged?.isSet && !packaged.children
      ? `The packaged default, which lies under every run, sets ${shown(packaged.value)}.`
      : "",
    innerList(field.shape, framework),
    feature ? harnessList(feature, framework) : "",
  ];
}

/** The key of a resolved task that an entry sets. Empty for one of the config. */
function pathInAnyTask({ file, keys, path }: KeyEntry): KeyPath {
  return file === "a task"
    ? keys
    : file === "an experiment"
      ? pathInTask(parseKeyPath(path.replaceAll("[]", "[0]")))
      : [];
}

function absence(range: ReleaseRange): string {
  return `It is not in this release. Releases that have it: ${formatRange(range)}.`;
}

function describeField(field: Field, { release }: Framework): string {
  const { shape, nullable, fallback, foreignDefault, doc, merge, aliases } = field;
  const value = foreignDefault === undefined ? fallback?.(release) : foreignDefault;
  const hasDefault = value !== undefined && value !== null && shape.kind !== "model";
  const standing = fallback ? (hasDefault ? `; default ${shown(value)}` : "") : "; required";
  const spellings = aliases && `It may also be written \`${aliases.join("`, `")}\`.`;
  const kind = `${describeShape(shape)}${nullable && shape.kind !== "any" ? ", or null" : ""}${standing}.`;
  return [kind, doc, merge && MERGES[merge], spellings].filter(Boolean).join(" ");
}

function describeShape(shape: Shape): string {
  const item = shape.kind === "list" && shape.item.kind === "scalar" ? ` (each item ${shape.item.expected})` : "";
  return expectationOf(shape).replace("a mapping of keys to values", "a mapping") + item;
}

/** The keys or the types of what a value holds. */
function innerList(shape: Shape, framework: Framework): string {
  if (shape.kind === "model") return keyList("Keys", [...fieldsAt(shape, framework.release)], framework);
  if (shape.kind === "either") return innerList(shape.main, framework);
  if (shape.kind === "list") return innerList(shape.item, framework);
  if (shape.kind === "dictionary") return innerList(shape.afterMerge ?? shape.item, framework);
  if (shape.kind !== "union") return "";
  return [shape.untagged && innerList(shape.untagged, framework), typeList(shape, framework)]
    .filter(Boolean)
    .join("\n\n");
}

/** The required ones first. */
function keyList(title: string, fields: readonly [string, Field][], framework: Framework): string {
  const lines = fields
    .toSorted(([, left], [, right]) => Number(!!left.fallback) - Number(!!right.fallback))
    .map(([key, field]) => `- \`${key}\`: ${describeField(field, framework)}`);
  return lines.length > 0 ? `## ${title}\n\n${lines.join("\n")}` : "";
}

function typeList(union: UnionShape, { release }: Framework): string {
  const types = [...branchesAt(union, release), ...Object.entries(union.aliases ?? {})];
  return `## Values of \`type\`\n\n${types.map(([tag, { doc }]) => `- \`${tag}\`: ${doc}`).join("\n")}`;
}

function harnessList(feature: Feature, { matrix, pluginTypes }: Framework): string {
  const harnesses = unique([...matrix.agents, ...pluginTypes.keys()]);
  return `## On each harness\n\n${stateList(harnesses.map((name) => ({ ...matrix.cell(feature, name), name })))}`;
}

/** One line for all harnesses, or all settings, of which the matrix says the same. */
function stateList(cells: readonly { name: string; state: string; note: string }[]): string {
  return [...groupBy(cells, ({ state, note }) => `${state}. ${note}`)]
    .map(([text, alike]) => `- ${listOf(alike.map(({ name }) => name))}: ${text}`)
    .join("\n");
}

function shown(value: unknown): string {
  return `\`${JSON.stringify(value)}\``;
}

import { relative } from "pathe";
import { dirname } from "../../base/absolute-path.ts";
import { groupBy } from "../../base/collections.ts";
import type { KeyPath } from "../../base/key-path.ts";
import { formatRange } from "../../base/release.ts";
import { lineEnd, type Span } from "../../base/text.ts";
import { featureAt } from "../../framework/matrix/features.ts";
import type { Layer, Origin } from "../../framework/origin.ts";
import type { Plan } from "../../framework/plan.ts";
import { type Field, historyOf } from "../../framework/schema/shapes.ts";
import { shownValue } from "../../framework/shown-value.ts";
import { suiteRootOf } from "../../project/governing.ts";
import type { Workspace } from "../../project/workspace.ts";
import { toPlain } from "../../yaml/nodes.ts";
import { shortValue } from "../short-value.ts";
import { configTopicOf } from "./config-topics.ts";
import { describeShape, typeKeyDoc, typesOf } from "./describe.ts";
import { type EditorFile, editorFile } from "./file.ts";
import { code, link, paragraphs, prose } from "./markdown.ts";
import { featureRow, toolRow, traitRow } from "./matrix-rows.ts";
import { inheritedLimits, lineOf, plansAt, resolvedPath } from "./plans.ts";
import { policyWordAt } from "./policy-words.ts";
import { directiveAt, directiveDoc, ruleDoc } from "./rule-ids.ts";
import { nameRuns } from "./run-names.ts";
import { type KeySchema, modelsAt, schemaAt } from "./schema-at.ts";

export interface Hover {
  readonly span: Span;
  readonly markdown: string;
}

const LAYERS: Record<Layer, string> = {
  default: "coder-eval's packaged default",
  "experiment-defaults": "the experiment's defaults",
  task: "the task",
  variant: "the variant",
  cli: "the command line",
};
const MOST_VALUES = 8;

export function hover(workspace: Workspace, path: string, offset: number): Hover | undefined {
  const file = editorFile(workspace, path);
  if (!file) return undefined;
  const { text } = file.source;
  const directive = directiveAt(file, offset);
  const origin = file.source.originAt(offset);
  const word = policyWordAt(origin, offset);
  if (word) return word;
  const span = directive?.span ?? wordAt(origin, offset);
  if (!span) return undefined;
  const markdown = directive ? directiveDoc(file, text.slice(span.start, span.end)) : explain(file, origin);
  return markdown ? { span, markdown } : undefined;
}

/** The key, or a value on one line. A prompt or a script is read, not asked about. */
function wordAt({ keyNode, node, source }: Origin, offset: number): Span | undefined {
  const value = node?.kind === "scalar" && node.end <= lineEnd(source.text, node.start) ? node : undefined;
  const word = [keyNode, value].find((each) => each && each.start <= offset && offset <= each.end);
  return word && word.end > word.start ? { start: word.start, end: word.end } : undefined;
}

function explain(file: EditorFile, origin: Origin): string | undefined {
  const { parent, key, node } = origin;
  if (parent && configTopicOf(parent) === "levels") return ruleDoc(file, String(key));
  const place = schemaAt(origin, file);
  if (!place) return otherReleases(file, origin);
  const tool = place.role === "tool" && node?.kind === "scalar" && toolRow(file, String(node.datum.value));
  if (!place.field) return tool || undefined;
  const path = resolvedPath(origin);
  const feature = featureAt(path);
  return paragraphs(
    meaning(file, origin, place, place.field),
    path.join() === "run_limits" ? inheritedValues(file, origin) : resolvedValues(file, origin, path, place),
    feature && featureRow(file, feature),
    path[0] === "success_criteria" && traitRow(file, String(key)),
    tool,
  );
}

function meaning(file: EditorFile, { key, node }: Origin, { picks, shape }: KeySchema, field: Field): string {
  const name = `**${code(String(key))}**`;
  if (picks) {
    const chosen = typesOf(picks, file).find(({ tag }) => tag === toPlain(node));
    return paragraphs(name, typeKeyDoc(picks), chosen && `${code(chosen.tag)}: ${chosen.doc}`);
  }
  const fallback = field.fallback?.(file.release);
  const standing = !field.fallback ? "; required" : typeof fallback === "object" ? "" : `; default ${shown(fallback)}`;
  return paragraphs(`${name}: ${prose(describeShape(shape))}${standing}`, field.doc);
}

/** For a key that the pinned release does not have, and another does. */
function otherReleases(file: EditorFile, { parent, key }: Origin): string | undefined {
  const holder = parent && schemaAt(parent, file);
  const [model] = parent && holder ? modelsAt(holder.shape, parent, file) : [];
  const eras = model ? historyOf(model, String(key)) : [];
  const last = eras.at(-1);
  if (!last) return undefined;
  const range = formatRange({ since: eras[0]?.since, until: last.until });
  const absence = `Not in coder-eval ${file.release}. Releases that have it: ${range}. ${prose(last.successor ?? "")}`;
  return paragraphs(`**${code(String(key))}**`, last.doc, absence.trimEnd());
}

function resolvedValues(
  file: EditorFile,
  origin: Origin,
  path: KeyPath,
  { shape, role }: KeySchema,
): string | undefined {
  // A block is merged key by key, and a file is gone once its text is inlined.
  const isWhole = shape.kind === "scalar" ? role !== "file" : shape.kind === "list";
  if (!isWhole || path.some((key) => typeof key === "number")) return undefined;
  const plans = plansAt(file, origin);
  const isPrompt = path[0] === "initial_prompt" && plans.some(({ variant }) => variant.get("initial_prompt").isSet);
  if (!isPrompt && !plans.some((plan) => plan.layersAt(path).length > 0)) return undefined;
  const title = file.source.kind === "task" ? "Resolved" : "Resolved for a task that does not set it";
  return `${title}:\n\n${valueLines(file, path, plans, plans).join("\n")}`;
}

function inheritedValues(file: EditorFile, limits: Origin): string | undefined {
  const all = plansAt(file, limits);
  const lines = [...inheritedLimits(file, limits)].flatMap(([key, uses]) => {
    const plans = uses.map(({ plan }) => plan);
    return valueLines(file, ["run_limits", key], plans, all, `${code(key)}: `);
  });
  return lines.length > 0 ? `Inherited:\n\n${lines.join("\n")}` : undefined;
}

/** A list item for each value that `some` of the plans have at a path, and for each place that it comes from. */
function valueLines(file: EditorFile, path: KeyPath, some: readonly Plan[], all: readonly Plan[], lead = ""): string[] {
  const base = suiteRootOf(file.workspace, file.source.path) ?? dirname(file.source.path);
  const lines = [...groupBy(some, (plan) => valueIn(plan, path, base, file))].map(([value, group]) => {
    const runs = nameRuns(file, group, all).map(({ name }) => code(name));
    return `- ${lead}${value}, under ${runs.join(", ")}`;
  });
  return lines.length > MOST_VALUES
    ? [...lines.slice(0, MOST_VALUES), `- and ${lines.length - MOST_VALUES} more`]
    : lines;
}

function valueIn({ config, run }: Plan, path: KeyPath, base: string, { framework }: EditorFile): string {
  const setting = config.at(path);
  const { origin, isWritten } = setting;
  const mayBeTaken = framework?.newerVersion && setting.problems.every((problem) => framework.mayAccept(problem));
  const value = mayBeTaken ? shownValue(setting) : setting.value;
  if (run.modelFromCli && path.join(".") === "agent.model" && origin.layer !== "cli") return "what `--model` gives";
  if (value === undefined) return "refused";
  if (!isWritten) return `${shown(value)} by default`;
  const at = lineOf(origin);
  const place = at ? ` (${link(`${relative(base, at.file)}:${at.line}`, at)})` : "";
  return `${shown(value)} from ${LAYERS[origin.layer]}${place}`;
}

function shown(value: unknown): string {
  return code(shortValue(value));
}

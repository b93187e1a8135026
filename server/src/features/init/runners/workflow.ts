import { basename, extname } from "pathe";
import { lookUp } from "../../../base/collections.ts";
import { scalarText, tableOf, valuesAt } from "../../../base/plain-data.ts";
import { isAction } from "../../../project/pin/scripts.ts";
import { workflowRoot } from "../../../project/pin.ts";
import { toPlain } from "../../../yaml/nodes.ts";
import { parseYaml } from "../../../yaml/parse.ts";
import type { Shell } from "../flow/shell.ts";
import { knownPart, shielded, unknown, wordsIn } from "../flow/text.ts";
import { patternSource } from "../flow/words.ts";
import { assignmentsIn, type Runner } from "./runner.ts";
import { Expressions } from "./workflow-expression.ts";

type Table = Readonly<Record<string, unknown>>;

/** GitHub's own limit. */
const MAX_MATRIX_ROWS = 256;
/** A step that hands something on, or that runs a program which a variable names. */
const MAY_MATTER = /GITHUB_(?:ENV|OUTPUT)|[$}]\S* (?:run|execute)\b/;

export const workflows: Runner = {
  owns: (file) => workflowRoot(file) !== undefined,
  calledAs: (file) => new RegExp(`workflows/${patternSource(basename(file))}`),
  start: (file, shell) => runWorkflow(file, shell, undefined),
};

/** `passed` are the inputs from a workflow that calls this one. */
function runWorkflow(file: string, outer: Shell, passed: Table | undefined): void {
  const { walk, repository } = outer;
  walk.step();
  const workflow = repository.remember(file, () => toPlain(parseYaml(repository.read(file), "yaml-1.2").root));
  const jobs = Object.entries(tableAt(workflow, "jobs"));
  const [id, job] = (passed ? walk.choose(`job of ${file}`, jobs) : walk.chooseStart(jobs)) ?? [];
  const checkout = workflowRoot(file) ?? repository.root;
  const jobShell = outer.child({
    cwd: checkout,
    site: { file, name: basename(file, extname(file)), job: id },
    args: [],
  });
  const row = walk.choose(`matrix of ${file} ${id}`, matrixRows(tableAt(job, "strategy.matrix")));
  const outputs = new Map<string, string>();
  let shell = jobShell;
  const expressions = new Expressions(walk, (name) => {
    const [, context, key = ""] = /^(?:github\.event\.)?(\w+)\.(.*)/.exec(name) ?? [];
    if (name === "github.workspace") return shielded(checkout);
    if (context === "env") return shell.values(key).join(" ");
    if (context === "inputs") return inputOf(workflow, key, passed, shell);
    if (context === "matrix" && row) return scalarText(at(row, key));
    return outputs.get(name) ?? unknown(name);
  });
  const read = (holder: unknown, path: string): string => expressions.fill(at(holder, path));
  const readAll = (holder: unknown, path: string): [string, string][] =>
    Object.entries(tableAt(holder, path)).map(([name, value]) => [name, expressions.fill(value)]);

  if (!expressions.allows(at(job, "if"))) return;
  const called = read(job, "uses").startsWith("./") && shell.pathOf(read(job, "uses"));
  if (called) runWorkflow(called, outer, Object.fromEntries(readAll(job, "with")));
  const labels = [at(job, "runs-on.labels") ?? at(job, "runs-on")].flat().map((label) => expressions.fill(label));
  shell.isWindows = /windows/i.test(knownPart(walk.settled(labels.join(" "))));
  setAll(shell, [["GITHUB_WORKSPACE", shielded(checkout)], ...readAll(workflow, "env"), ...readAll(job, "env")]);
  const usualFolder = read(job, "defaults.run.working-directory") || read(workflow, "defaults.run.working-directory");

  for (const step of Object.values(tableAt(job, "steps"))) {
    const [usesAction, script] = [isAction(read(step, "uses")), scalarText(at(step, "run"))];
    if (!usesAction && !repository.mayLaunch(script) && !MAY_MATTER.test(script)) continue;
    shell = jobShell.child();
    setAll(shell, readAll(step, "env"));
    if (!expressions.allows(at(step, "if"))) continue;
    // The default folder is for `run` steps, and does not reach an action.
    const folder = usesAction ? read(step, "with.working-directory") : read(step, "working-directory") || usualFolder;
    shell.cwd = shell.pathOf(folder) ?? checkout;
    if (usesAction) runAction(Object.fromEntries(readAll(step, "with")), shell);
    else shell.runText(fromPowerShell(expressions.fill(script), shell));
    setAll(jobShell, takeWritten("GITHUB_ENV", shell));
    for (const [name, value] of takeWritten("GITHUB_OUTPUT", shell))
      outputs.set(`steps.${read(step, "id")}.outputs.${name}`, value);
  }
}

/** coder-eval's own action takes `args`, one a line. Before 0.11.6 it had the other four inputs. */
function runAction(inputs: Readonly<Record<string, string>>, shell: Shell): void {
  const lines = (text = ""): string[] =>
    text
      .split("\n")
      .map((line) => line.trim())
      .filter((line) => /^[^#]/.test(line));
  const option = (name: string): string[] => (inputs[name] ? [`--${name}`, inputs[name]] : []);
  const older = [
    ...option("tags"),
    ...option("model"),
    ...wordsIn(`${inputs["extra-args"] ?? ""} ${inputs.tasks ?? ""}`),
  ];
  setAll(shell, assignmentsIn(lines(inputs.env)));
  shell.child({ args: [...older, ...lines(inputs.args)] }).runText('coder-eval run "$@"');
}

function inputOf(workflow: unknown, name: string, passed: Table | undefined, { walk }: Shell): string {
  const given = lookUp(passed, name);
  if (given !== undefined) return String(given);
  const triggers = passed ? ["workflow_call"] : ["workflow_dispatch", "workflow_call"];
  const {
    type,
    options,
    required,
    default: usual,
  } = tableAt(triggers.map((trigger) => at(workflow, `on.${trigger}.inputs.${name}`)).find(Boolean));
  const choices = type === "boolean" ? [false, true] : options;
  if (passed) return scalarText(usual);
  if (Array.isArray(choices)) return scalarText(walk.choose(`input ${name}`, choices));
  const key = `inputs.${name}`;
  return usual === undefined && required ? walk.notBlank(unknown(key)) : walk.withDefault(key, scalarText(usual));
}

/** Nothing for a matrix that an expression gives. */
function matrixRows({ include, exclude, ...lists }: Table): Table[] {
  const agrees = (row: Table, [key, value]: [string, unknown]): boolean =>
    JSON.stringify(row[key]) === JSON.stringify(value);
  let rows: Table[] = Object.keys(lists).length > 0 ? [{}] : [];
  for (const [key, list] of Object.entries(lists)) {
    const values = Array.isArray(list) ? list.slice(0, MAX_MATRIX_ROWS) : [unknown(`matrix.${key}`)];
    rows = rows.flatMap((row) => values.map((value) => ({ ...row, [key]: value }))).slice(0, MAX_MATRIX_ROWS);
  }
  rows = rows.filter(
    (row) => !tablesIn(exclude).some((each) => Object.entries(each).every((entry) => agrees(row, entry))),
  );
  const added: Table[] = [];
  for (const extra of tablesIn(include)) {
    const fits = (row: Table): boolean =>
      Object.entries(extra).every((entry) => !(entry[0] in lists) || agrees(row, entry));
    if (!rows.some(fits)) added.push(extra);
    rows = rows.map((row) => (fits(row) ? { ...row, ...extra } : row));
  }
  return [...rows, ...added];
}

/** What a step has handed on through one of GitHub's files, as `name=value` or as `name<<END`. */
function takeWritten(variable: string, shell: Shell): [string, string][] {
  const text = shell.written.get(unknown(variable)) ?? "";
  shell.written.delete(unknown(variable));
  return [...text.matchAll(/^([\w-]+)(?:=(.*)|<<(.+)\n([\s\S]*?)\n?\3)$/gm)].map(([, name = "", line, , block]) => [
    name,
    line ?? block ?? "",
  ]);
}

/** PowerShell, the default on Windows, writes a plain launch as bash does, but for these two things. */
function fromPowerShell(script: string, { isWindows }: Shell): string {
  return isWindows ? script.replaceAll(" `\n", " ").replaceAll("$env:", "$") : script;
}

function setAll(shell: Shell, variables: Iterable<readonly [string, string]>): void {
  for (const [name, value] of variables) shell.variables.set(name, [value]);
}

function at(holder: unknown, path: string): unknown {
  return valuesAt(holder, path)[0];
}

function tableAt(holder: unknown, path?: string): Table {
  return tableOf(path ? at(holder, path) : holder);
}

function tablesIn(list: unknown): Table[] {
  return Object.values(tableOf(list)).map(tableOf);
}

import { NEWEST_RELEASE } from "../../base/release.ts";
import { countOf, listOf } from "../../base/words.ts";
import { AS_WRITTEN } from "../../project/config-fields.ts";
import { pathFrom } from "../../project/location.ts";
import type { Pin } from "../../project/pin.ts";
import type { Layout } from "./layout.ts";
import type { FoundRun, FoundRuns } from "./runs.ts";
import type { FoundVariable } from "./variables.ts";

export const GUESS = "# GUESS:";

/** What is not known stands in a comment, because a wrong run would give false alarms. */
export function configText(
  layout: Layout,
  pin: Pin,
  variables: readonly FoundVariable[],
  runs: FoundRuns,
  unfinished: readonly string[],
): string {
  const sections = [
    ["# Paths start at this file. `task-lint explain` lists the rules."],
    pinLines(pin, layout.root),
    fileLines(layout),
    variableLines(variables),
    runLines(runs, unfinished, layout),
  ];
  // A name may hold a line break, which would end its comment.
  const oneLine = (line: string): string => line.replace(/[\p{Cc}\u2028\u2029]/gu, " ");
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => `${lines.map(oneLine).join("\n")}\n`)
    .join("\n");
}

function pinLines({ source, file, version }: Pin, root: string): string[] {
  if (source === "flag") return [`coder-eval: ${version}`];
  if (file) return [`# The release of coder-eval is read from ${pathFrom(root, file)}.`];
  return [
    `${GUESS} the newest release, because no pin was found. Name the one that you run:`,
    `# coder-eval: ${NEWEST_RELEASE}`,
  ];
}

function fileLines({ include, exclude }: Layout): string[] {
  return [
    ...(include.length > 0 ? [`include: ${flow(include)}`] : []),
    ...(exclude.length > 0 ? ["exclude: # templates and fixtures", ...exclude.map((glob) => `  - ${flow(glob)}`)] : []),
  ];
}

function variableLines(variables: readonly FoundVariable[]): string[] {
  if (variables.length === 0) return [];
  const lines = variables.map(({ name, folder, guess }) =>
    folder === undefined
      ? `  # ${name}: which/folder`
      : `  ${flow(name)}: ${flow(folder)}${guess ? ` ${GUESS} ${guess}` : ""}`,
  );
  const key = variables.some(({ folder }) => folder !== undefined) ? "variables:" : "# variables:";
  return ["# Paths under a variable are checked once its folder is given here.", key, ...lines];
}

function runLines(
  { runs, unread }: FoundRuns,
  unfinished: readonly string[],
  { root, experiments, namesHarness }: Layout,
): string[] {
  const used = new Set(runs.map(({ entry }) => entry.experiment));
  const idle = experiments.filter((file) => !used.has(pathFrom(root, file)));
  const examples = runs.length === 0 && idle.length === 0 ? [undefined] : idle;
  const example = (file: string | undefined): string => {
    const harnesses = file && namesHarness(file) ? [AS_WRITTEN] : ["claude-code", "codex"];
    return `  # - ${flow({ experiment: file && pathFrom(root, file), harnesses })}`;
  };
  return [
    "# The ways in which the suite is launched. harnesses are the values of --type; as-written means none is given.",
    ...unread.map(
      (file) => `# Left out: a \`coder-eval run\` in ${file}, whose experiment or tasks could not be told.`,
    ),
    ...unfinished.map(
      (file) => `# Launches may be missing: ${pathFrom(root, file)} could not be followed all the way.`,
    ),
    runs.length > 0 ? "runs:" : "# runs:",
    ...runs.flatMap(entryLines),
    ...(idle.length > 0
      ? [`  # No launch was found for ${countOf(idle.length, "experiment")}. Fill in what you run:`]
      : []),
    ...examples.map(example),
  ];
}

function entryLines({ entry, sources, guesses }: FoundRun): string[] {
  const fields = Object.entries(entry).filter(([, value]) => value !== undefined);
  return [
    `  # From ${listOf(sources)}.`,
    ...guesses.map((guess) => `  ${GUESS} ${guess}`),
    ...fields.map(([key, value], index) => `  ${index === 0 ? "-" : " "} ${key}: ${flow(value)}`),
  ];
}

/** One line of YAML 1.2, with quotes only where a text could be taken for something else. */
function flow(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(flow).join(", ")}]`;
  if (typeof value === "object" && value !== null) {
    const entries = Object.entries(value).filter(([, item]) => item !== undefined);
    return `{ ${entries.map(([key, item]) => `${flow(key)}: ${flow(item)}`).join(", ")} }`;
  }
  const isPlain =
    typeof value === "string" && /^(?!(?:true|false|null)$)(?:[a-z_]|\.\.?(?=\/|$))[\w./-]*$/i.test(value);
  return isPlain ? value : JSON.stringify(value);
}

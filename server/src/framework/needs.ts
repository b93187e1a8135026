// The files of the project that one command needs, as far as a layout shows them.
import { absolutePath, dirname, isWithin } from "../base/absolute-path.ts";
import { uniqueBy } from "../base/collections.ts";
import { LIMITS } from "../base/limits.ts";
import { query } from "../base/query.ts";
import { pathsInScript } from "../syntax/script-paths.ts";
import { startsOf } from "../syntax/shell-starts.ts";
import { type Command, type HostPath, pathsOfCommand } from "./commands.ts";
import { type Trace, traceOf, tracesOf } from "./imports.ts";
import { type Phase, type PlanLayout, SANDBOX } from "./layout.ts";

export interface Need {
  /** A file or a folder of the project. */
  readonly source: string;
  /** The command names it, Python imports it, or a script builds its path. */
  readonly why: "command" | "import" | "script";
  /** For an import: the project's folder that it is found under. */
  readonly root?: string;
}

const SCRIPT = /\.(?:py|sh|bash|[cm]?[jt]s)$/;
const MAX_SCRIPTS = 300;

/** Where a path under a variable leads in a layout. */
export function pathIn(
  layout: PlanLayout,
  { variable, rest, phase }: Pick<HostPath, "variable" | "rest" | "phase">,
): string | undefined {
  const folder = layout.variable(variable, phase);
  return folder ? absolutePath(folder, `.${rest}`) : undefined;
}

/** What the command names is listed even if it does not exist. */
export function needsOf(command: Command, layout: PlanLayout): Need[] {
  const { phase, script } = command;
  const traces = tracesOf(command, layout);
  const named = pathsOfCommand(command).flatMap((path) =>
    path.use === "optional" ? [] : (pathIn(layout, path) ?? []),
  );
  const started = (script ? startsOf(script) : []).flatMap(({ kind, text, folder }) =>
    kind === "file" && folder === "." && /^[\w.]/.test(text) ? absolutePath(SANDBOX, text) : [],
  );
  const found = new Map<string, Omit<Need, "source">>([...named, ...started].map((path) => [path, { why: "command" }]));
  const add = (path: string | undefined, need: Omit<Need, "source">): void => {
    if (path && !found.has(path) && found.size < MAX_SCRIPTS) found.set(path, need);
  };
  const addImports = ({ script: own, lookups }: Trace): void => {
    add(own, { why: "command" });
    for (const { file, root } of lookups) add(file, { why: "import", root });
  };
  traces.forEach(addImports);
  for (const [path] of found) {
    if (!SCRIPT.test(path)) continue;
    // It is handed to pytest, say, or copied, or started by another script.
    if (path.endsWith(".py") && !traces.some((trace) => reaches(trace, path))) {
      traces.push(traceOfFile(path, phase, layout));
      addImports(traces.at(-1) as Trace);
    }
    for (const other of pathsBuiltBy(path, phase, layout))
      if (!traces.some(({ folders }) => folders.includes(other))) add(other, { why: "script" });
  }
  // Of a folder that is there for its modules, only those are needed.
  const imported = [...found].filter(([, { why }]) => why === "import");
  const isForImports = (path: string, why: Need["why"]): boolean =>
    imported.some(([file, { root }]) => path === root || (why === "script" && file !== path && isWithin(path, file)));
  const needs = [...found].flatMap(([path, { why, root }]) => {
    const source = isForImports(path, why) ? undefined : layout.locate(path)?.source;
    return source ? [{ source, why, root: root && layout.locate(root)?.source }] : [];
  });
  return uniqueBy(needs, ({ source }) => source);
}

function reaches({ script, lookups }: Trace, path: string): boolean {
  return script === path || lookups.some(({ file }) => file === path);
}

function traceOfFile(path: string, phase: Phase, layout: PlanLayout): Trace {
  return traceOf({ kind: "path", text: path, span: { start: 0, end: 0 }, folder: "." }, phase, layout);
}

const pathsInFile = query("paths in a script", ({ reader }, file: string) =>
  pathsInScript(reader.read(file, LIMITS.scriptBytes).text ?? "", file.endsWith(".py")),
);

function pathsBuiltBy(script: string, phase: Phase, layout: PlanLayout): string[] {
  const source = layout.locate(script)?.source;
  return (source ? pathsInFile(layout.framework, source) : []).flatMap(({ variable, rest }) => {
    const root = variable && layout.variable(variable, phase);
    // How many folders a script goes up first is not worked out.
    const candidates = root
      ? [absolutePath(root, rest)]
      : [".", "..", "../.."].map((up) => absolutePath(dirname(script), `${up}/${rest}`));
    return candidates.find((path) => layout.kind(path) && !isWithin(path, script)) ?? [];
  });
}

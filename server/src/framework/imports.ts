// Follows the Python programs that a command starts through their imports, as Python would look for them in a layout.
import { isAbsolute } from "pathe";
import { absolutePath, dirname } from "../base/absolute-path.ts";
import { cached, memoized } from "../base/collections.ts";
import { LIMITS } from "../base/limits.ts";
import { query } from "../base/query.ts";
import type { Process } from "../syntax/python/effects.ts";
import { type Import, isStandard } from "../syntax/python/imports.ts";
import { interpret } from "../syntax/python/interpret.ts";
import { outlineOf, type Statement } from "../syntax/python/outline.ts";
import { filledIn, placeholderFor } from "../syntax/python/placeholders.ts";
import { type Machine, Stop } from "../syntax/python/values.ts";
import { type Start, startsOf } from "../syntax/shell-starts.ts";
import { type Command, pathsOfCommand } from "./commands.ts";
import { type Phase, type PlanLayout, SANDBOX } from "./layout.ts";

/** One search for a module that is not of the standard library. Its paths are those of the layout. */
export interface Lookup {
  /** The dotted name, or the path of a file that is loaded by its path. */
  readonly module: string;
  /** Unset for inline code. */
  readonly importer?: string;
  /** No `try` and no condition that we cannot decide guards it. */
  readonly isCertain: boolean;
  /** `absent` does not rule out that it is installed. `unwritten` is the same, unless the agent writes it. */
  readonly outcome: "found" | "absent" | "unwritten" | "unknown";
  /** Unset for a package without `__init__.py`. */
  readonly file?: string;
  /** The entry of `sys.path` that it was found under. */
  readonly root?: string;
  /** For a module in a package that was found: the folders of that package. */
  readonly packageFolders?: readonly string[];
  /** The folders that the importer had added to `sys.path` by then. */
  readonly added: readonly string[];
}

/** How Python is started. With the kind `path`, the text is the path of a script in the layout. */
export interface Launch extends Pick<Start, "text" | "span" | "folder" | "pythonPath"> {
  readonly kind: Start["kind"] | "path";
  readonly offset?: number;
}

export interface Trace {
  readonly launch: Launch;
  /** The path of the script, if it is one. */
  readonly script?: string;
  readonly lookups: readonly Lookup[];
  /** All that was put on `sys.path`. */
  readonly folders: readonly string[];
  /** The program fails before its end. */
  readonly hasStopped: boolean;
}

const MAX_MODULES = 300;

const outlineOfFile = query("python outline", ({ reader }, file: string) =>
  outlineOf(reader.read(file, LIMITS.scriptBytes).text ?? ""),
);

export function tracesOf(command: Command, layout: PlanLayout): Trace[] {
  return launchesIn(command).map((launch) => traceOf(launch, command.phase, layout));
}

/** The checks of a task mostly start one script, and a fix asks about each several times. */
const tracesIn = memoized((_: PlanLayout) => new Map<string, Trace>());

export function traceOf(launch: Launch, phase: Phase, layout: PlanLayout): Trace {
  const key = [phase, launch.kind, launch.folder, launch.pythonPath?.text, launch.text].join("\0");
  return { ...cached(tracesIn(layout), key, () => new Follower(launch, phase, layout).follow()), launch };
}

/** Without the shell's tree, as under cmd.exe, only a script under a variable is seen. */
function launchesIn(command: Command): Launch[] {
  if (command.script) return startsOf(command.script).filter(({ isPython }) => isPython);
  if (!command.runsInCmd || command.text.includes("PYTHONPATH")) return [];
  return pathsOfCommand(command)
    .filter(({ rest, span }) => rest.endsWith(".py") && /\bpy(?:thon3?)? +"?$/.test(command.text.slice(0, span.start)))
    .map(({ variable, rest, span }) => ({ kind: "file", text: placeholderFor(variable) + rest, span, folder: "." }));
}

class Follower implements Process {
  readonly machine: Machine;
  private readonly lookups: Lookup[] = [];
  /** `sys.path`, without what is installed. */
  private readonly path: (string | undefined)[] = [];
  private readonly seen = new Set<string>();
  private current: { readonly file?: string; readonly added: string[] } = { added: [] };
  /** The working folder, where `-c` has put it on `sys.path`. */
  private implicitFolder: string | undefined = undefined;
  private hasOwnVariables = false;

  constructor(
    private readonly launch: Launch,
    private readonly phase: Phase,
    private readonly layout: PlanLayout,
  ) {
    this.machine = {
      cwd: this.pathOf(launch.folder, SANDBOX),
      firstFolder: () => this.path[0],
      variable: (name) => (this.hasOwnVariables ? undefined : layout.variable(name, phase)),
      forgetVariables: () => {
        this.hasOwnVariables = true;
      },
      kind: (path) => layout.kind(path) ?? (this.mayBeMade(path) ? undefined : layout.kind(path)),
      realPath: (path) => (layout.locate(path)?.source === path ? layout.framework.reader.realPath(path) : path),
    };
  }

  follow(): Trace {
    const { launch, machine, lookups } = this;
    const { kind, text } = launch;
    const script = kind === "path" ? text : kind === "file" ? this.pathOf(text, machine.cwd) : undefined;
    let hasStopped = false;
    try {
      if (kind === "code" || kind === "module") this.startInline();
      else if (script) this.startScript(script);
    } catch (error) {
      if (!(error instanceof Stop)) throw error;
      hasStopped = !error.isSuccess;
    }
    return { launch, script, lookups, folders: this.path.filter((folder) => folder !== undefined), hasStopped };
  }

  addFolder(entry: string | undefined, at: "start" | "end"): void {
    // A file on the path is an archive, which may hold any module.
    const folder = entry && this.machine.kind(entry) === "file" ? undefined : entry;
    this.path.splice(at === "start" ? 0 : this.path.length, 0, folder);
    if (folder === this.implicitFolder) this.implicitFolder = undefined;
    if (folder) this.current.added.push(folder);
  }

  load(file: string, isCertain: boolean): void {
    const kind = this.machine.kind(file);
    this.note({
      module: file,
      isCertain,
      outcome: kind ? "found" : kind === null ? "absent" : "unknown",
      file: kind ? file : undefined,
    });
    if (kind === "file") this.run(file, true, isCertain);
  }

  import({ level, module, names }: Import, isCertain: boolean): boolean {
    if (level === 0 && isStandard(module)) return true;
    const { file } = this.current;
    if (level > 0 && !file) return true;
    let found: Found | undefined =
      level > 0 ? { folders: [absolutePath(file ?? "/", "../".repeat(level))] } : undefined;
    let name = ".".repeat(level);
    for (const part of module === "" ? [] : module.split(".")) {
      name += /^\.*$/.test(name) ? part : `.${part}`;
      found = this.search(name, part, found, isCertain);
      if (!found) return this.lookups.at(-1)?.outcome !== "absent";
      if (found.folders.length === 0) return true;
    }
    for (const part of found ? names : [])
      if (part !== "*") this.search(`${name.replace(/(?<=\w)$/, ".")}${part}`, part, found, isCertain, true);
    return true;
  }

  /** `mayBeAttribute` is for the `b` of `from a import b`. */
  private search(
    module: string,
    name: string,
    parent: Found | undefined,
    isCertain: boolean,
    mayBeAttribute = false,
  ): Found | undefined {
    const { kind } = this.machine;
    const folders: string[] = [];
    let root = parent?.root;
    let miss: Lookup["outcome"] = "absent";
    for (const folder of parent?.folders ?? this.path) {
      const base = folder && absolutePath(folder, name);
      const baseKind = base && kind(base);
      const file =
        base &&
        [...(baseKind === "folder" ? [`${base}/__init__.py`] : []), `${base}.py`].find((path) => kind(path) === "file");
      if (base && file) {
        root = parent ? parent.root : folder;
        this.note({ module, isCertain: isCertain && miss !== "unknown", outcome: "found", file, root });
        this.run(file, false, isCertain && miss !== "unknown");
        return { folders: file === `${base}.py` ? [] : [base], root };
      }
      if (base && baseKind === "folder") {
        folders.push(base);
        if (!parent) root ??= folder;
      } else if (baseKind === undefined && miss !== "unknown") miss = this.doubtAbout(folder, base) ?? miss;
    }
    if (folders.length > 0) {
      this.note({ module, isCertain, outcome: "found", root });
      return { folders: miss === "unknown" ? [...folders, undefined] : folders, root };
    }
    const packageFolders = parent?.folders.filter((folder) => folder !== undefined);
    if (!mayBeAttribute || !packageFolders?.some((folder) => this.mayDefine(folder, name)))
      this.note({ module, isCertain, outcome: miss, packageFolders });
    return undefined;
  }

  /** Whether a hook or the agent may have put something there. */
  private mayBeMade(path: string): boolean {
    return path.startsWith(SANDBOX) && (this.phase !== "pre_run" || this.layout.hooksBringFiles);
  }

  private doubtAbout(folder: string | undefined, base: string | undefined): Lookup["outcome"] | undefined {
    // A script that lies elsewhere does not count on the folder that it happens to be started in.
    if (folder && folder === this.implicitFolder && this.current.file) return undefined;
    return base && this.layout.kind(base) === null && !this.layout.hooksBringFiles ? "unwritten" : "unknown";
  }

  private mayDefine(packageFolder: string, name: string): boolean {
    const text = this.textAt(`${packageFolder}/__init__.py`);
    return name.startsWith("__") || text.includes(name) || /import \*|__getattr__|globals\(|setattr\(/.test(text);
  }

  private startScript(script: string): void {
    // Most scripts import nothing of the project's, and need no more than that look.
    if (this.outlineAt(script).length === 0) return;
    this.machine.script = script;
    this.path.push(dirname(this.machine.realPath(script)), ...this.pythonPath());
    this.run(script, true, true);
  }

  private startInline(): void {
    const { kind, text } = this.launch;
    this.implicitFolder = this.machine.cwd;
    this.path.push(this.machine.cwd, ...this.pythonPath());
    if (kind === "module") this.import({ level: 0, module: text, names: [], bindings: [] }, true);
    const stop = kind === "code" && interpret({ outline: outlineOf(text), isMain: true, isCertain: true }, this);
    if (stop) throw stop;
  }

  private pythonPath(): (string | undefined)[] {
    const own = this.launch.pythonPath?.text.split(":").filter(Boolean) ?? [];
    const inherited = this.layout.variable("PYTHONPATH", this.phase);
    return [...own.map((entry) => this.pathOf(entry, this.machine.cwd)), ...(inherited ? [inherited] : [])];
  }

  private run(file: string, isMain: boolean, isSure: boolean): void {
    // The agent may have mended or replaced a file in the sandbox.
    const isCertain = isSure && (this.phase === "pre_run" || !file.startsWith(SANDBOX));
    if (this.seen.has(`${isCertain} ${file}`) || this.seen.size > MAX_MODULES) return;
    this.seen.add(`${isCertain} ${file}`);
    const caller = this.current;
    this.current = { file, added: [] };
    const stop = interpret({ outline: this.outlineAt(file), file, isMain, isCertain }, this);
    this.current = caller;
    if (stop) throw stop;
  }

  private outlineAt(file: string): readonly Statement[] {
    const { source, text } = this.layout.locate(file) ?? {};
    return source ? outlineOfFile(this.layout.framework, source) : outlineOf(text ?? "");
  }

  private textAt(file: string): string {
    const { source, text } = this.layout.locate(file) ?? {};
    return (source ? this.layout.framework.reader.read(source, LIMITS.scriptBytes).text : text) ?? "";
  }

  private pathOf(written: string, from: string | undefined): string | undefined {
    const { layout, phase } = this;
    // A path that is written as absolute belongs to the machine of the run, unless a mount puts a folder of ours there.
    if (isAbsolute(written) && !(layout.isContainer && layout.kind(written))) return undefined;
    const path = filledIn(written, (name) => layout.variable(name, phase));
    return path !== undefined && (from || isAbsolute(path)) ? absolutePath(from ?? "/", path) : undefined;
  }

  private note(lookup: Omit<Lookup, "importer" | "added">): void {
    this.lookups.push({ ...lookup, importer: this.current.file, added: [...this.current.added] });
  }
}

/** A module or a package. Only a package has folders. */
interface Found {
  readonly folders: readonly (string | undefined)[];
  readonly root?: string;
}

// What Python's library does to the search for modules. A use of `sys.path` that is not understood makes that search unknown.
import type { Import } from "./imports.ts";
import { absolute, callFunction, fieldOf, type Machine, type Value } from "./values.ts";

/** What the interpreter tells of a program, in the order in which it happens. */
export interface Process {
  readonly machine: Machine;
  /** Gives false if no folder of the project has the module. */
  import(request: Import, isCertain: boolean): boolean;
  /** `runpy.run_path`, or a module that is loaded by its path. */
  load(path: string, isCertain: boolean): void;
  /** Undefined for a folder that is not known, after which any import may succeed. */
  addFolder(path: string | undefined, at: "start" | "end"): void;
}

export interface LibraryCall {
  /** The dotted name of the function. */
  readonly name: string;
  readonly args: readonly Value[];
  readonly keywords: ReadonlyMap<string, Value>;
  readonly isCertain: boolean;
}

const LOADS_UNSEEN =
  /^(?:exec|os\.exec\w+|__path__\.\w+|sys\.(?:(?:meta_path|path_hooks)\.\w+|modules\.(?:setdefault|update)))$/;
/** Whoever is handed one of these may change where modules are found. */
const SEARCH_STATE = /^sys(?:\.(?:path|modules)(?:\.\w+)?)?$/;

export function callLibrary({ name, args, keywords, isCertain }: LibraryCall, process: Process): Value {
  const { machine } = process;
  const [first, second] = args;
  switch (name) {
    case "sys.path.insert":
      return addFolders([second], "start", process);
    case "sys.path.append":
    case "site.addsitedir":
      return addFolders([first], "end", process);
    case "sys.path.extend":
      return addFolders(first, "end", process);
    case "runpy.run_path":
      return load(first, isCertain, process);
    case "importlib.util.spec_from_file_location":
    case "importlib.machinery.SourceFileLoader":
      return load(second ?? keywords.get("location") ?? keywords.get("path"), isCertain, process);
    case "__import__":
    case "importlib.import_module":
      if (typeof first !== "string" || !/^\w[\w.]*$/.test(first)) return undefined;
      process.import({ level: 0, module: first, names: [], bindings: [] }, isCertain);
      return first.includes(".") ? undefined : { name: first };
    case "os.chdir":
      machine.cwd = isCertain ? absolute(first, machine) : undefined;
      return undefined;
    case "os.environ.setdefault":
    case "os.environ.update":
      return machine.forgetVariables();
    default:
      return LOADS_UNSEEN.test(name) || args.some(isSearchState)
        ? loseTrack(process)
        : callFunction(name, args, machine);
  }
}

/** `target` is the dotted name of what is assigned to, or to an item of. */
export function assignToLibrary(target: string, value: Value, process: Process): void {
  if (target === "os.environ") process.machine.forgetVariables();
  else if (target === "sys.path" && Array.isArray(value)) {
    const oldAt = value.findIndex(isSearchState);
    addFolders(oldAt < 0 ? value : value.slice(0, oldAt), "start", process);
    if (oldAt >= 0) addFolders(value.slice(oldAt + 1), "end", process);
  } else if (target === "__path__" || SEARCH_STATE.test(target)) loseTrack(process);
}

export function isSearchState(value: Value): boolean {
  return SEARCH_STATE.test(fieldOf(value, "name") ?? "");
}

/** From here on any import may succeed. */
export function loseTrack(process: Process): undefined {
  process.addFolder(undefined, "start");
}

function addFolders(folders: Value, at: "start" | "end", process: Process): undefined {
  if (!Array.isArray(folders)) return loseTrack(process);
  for (const folder of at === "start" ? folders.toReversed() : folders)
    process.addFolder(absolute(folder, process.machine), at);
}

function load(file: Value, isCertain: boolean, process: Process): undefined {
  const path = absolute(file, process.machine);
  if (path) process.load(path, isCertain);
  else loseTrack(process);
}

// The values that a path is built from in Python, and the functions of os.path and pathlib on them.
import { basename, isAbsolute, normalize } from "pathe";
import { dirname, foldersAbove } from "../../base/absolute-path.ts";
import type { FileKind } from "../../base/file-reader.ts";
import { filledIn, placeholderFor } from "./placeholders.ts";
import type { PythonNode } from "./tree.ts";

/** Undefined stands for any value that is not known. */
export type Value =
  | undefined
  | null
  | boolean
  | number
  | string
  | Value[]
  | { readonly path: string }
  /** The names in this folder. */
  | { readonly listing: string }
  /** Something of a library, by its dotted name. */
  | { readonly name: string }
  | { readonly definition: PythonNode };

/** The machine that a program runs on. Null is for what is certainly not there, and undefined for what is not known. */
export interface Machine {
  cwd: string | undefined;
  /** `sys.argv[0]` and `sys.path[0]`. */
  script?: string;
  firstFolder(): string | undefined;
  variable(name: string): string | null | undefined;
  /** The program has changed its environment. */
  forgetVariables(): undefined;
  kind(path: string): FileKind | null | undefined;
  realPath(path: string): string;
}

/** The program exits, or raises an error. */
export class Stop {
  constructor(readonly isSuccess = false) {}
}

export function fieldOf<K extends "path" | "listing" | "name" | "definition">(
  value: Value,
  key: K,
): Extract<Value, Record<K, unknown>>[K] | undefined {
  return typeof value === "object" ? (value as Record<K, never> | null)?.[key] : undefined;
}

export function textOf(value: Value): string | undefined {
  return typeof value === "string" ? value : fieldOf(value, "path");
}

export function truthOf(value: Value): boolean | undefined {
  if (value === undefined || fieldOf(value, "name") || fieldOf(value, "listing")) return undefined;
  return Array.isArray(value) ? value.length > 0 : Boolean(value);
}

export function pathOf(text: string | undefined): Value {
  return text === undefined ? undefined : { path: text.replace(/\/\.?(?=\/)|(?<=[^:])\/\.?$/g, "") || "." };
}

/** `os.path.join`, which leaves `..` in place. */
export function joined(parts: readonly Value[]): string | undefined {
  let result: string | undefined = "";
  for (const part of parts.map(textOf)) {
    if (part === undefined || isAbsolute(part)) result = part;
    else if (result !== undefined) result += result === "" || result.endsWith("/") ? part : `/${part}`;
  }
  return result;
}

export function absolute(value: Value, { cwd }: Pick<Machine, "cwd">): string | undefined {
  const path = joined([cwd, value]);
  return path && normalize(path).replace(/(?<=[^:])\/$/, "");
}

const CONSTANTS = new Map(Object.entries({ "os.pardir": "..", "os.curdir": ".", "os.sep": "/" }));

export function attributeOf(owner: Value, key: string): Value {
  const [name, path] = [fieldOf(owner, "name"), fieldOf(owner, "path")];
  if (name) return CONSTANTS.get(`${name.replace("os.path", "os")}.${key}`) ?? { name: `${name}.${key}` };
  if (path === undefined) return undefined;
  if (key === "parent") return { path: dirname(path) };
  if (key === "parents") return foldersAbove(path).map(pathOf);
  return key === "name" ? basename(path) : undefined;
}

/** The methods of a `Path`, as the functions that do the same. */
const PATH_METHODS = new Map(
  Object.entries({
    resolve: "os.path.realpath",
    absolute: "os.path.abspath",
    expanduser: "os.path.expanduser",
    joinpath: "os.path.join",
    exists: "os.path.exists",
    is_dir: "os.path.isdir",
    is_file: "os.path.isfile",
  }),
);

export function callMethod(owner: Value, method: string, args: readonly Value[], machine: Machine): Value {
  if (typeof owner === "string") return callStringMethod(owner, method, args);
  const path = fieldOf(owner, "path");
  if (path === undefined) return undefined;
  if (method === "as_posix") return path;
  if (method === "with_name") return pathOf(joined([dirname(path), ...args]));
  const result = callFunction(PATH_METHODS.get(method) ?? "", [path, ...args], machine);
  return typeof result === "string" ? pathOf(result) : result;
}

function callStringMethod(text: string, method: string, args: readonly Value[]): Value {
  const [first, second] = args;
  if (method === "format") return formatted(text, "{}", args);
  if (method === "strip" && args.length === 0) return text.trim();
  if (method === "rstrip" && first === "/") return text.replace(/\/$/, "");
  if (method === "join" && Array.isArray(first))
    return first.every((part) => typeof part === "string") ? first.join(text) : undefined;
  if (method !== "rsplit" || first !== "/" || typeof second !== "number" || second < 1) return undefined;
  const parts = text.split("/");
  return parts.length > second ? [parts.slice(0, -second).join("/"), ...parts.slice(-second)] : parts;
}

/** A template whose fields are all the plain `field`, filled in. */
export function formatted(template: string, field: "%s" | "{}", values: readonly Value[]): string | undefined {
  const [pieces, texts] = [template.split(field), values.map(textOf)];
  if (pieces.length !== texts.length + 1 || texts.includes(undefined) || /[%{]/.test(pieces.join(""))) return undefined;
  return pieces.map((piece, index) => piece + (texts[index] ?? "")).join("");
}

export function callFunction(name: string, args: readonly Value[], machine: Machine): Value {
  const [first, second] = args;
  const text = textOf(first);
  switch (name) {
    case "str":
    case "os.fspath":
      return text;
    case "list":
    case "tuple":
      return Array.isArray(first) ? first : undefined;
    case "len":
      return Array.isArray(first) ? first.length : undefined;
    case "map":
      return fieldOf(first, "name") === "str" && Array.isArray(second) ? second.map(textOf) : undefined;
    case "reversed":
      return Array.isArray(first) ? first.toReversed() : undefined;
    case "range":
      return args.length === 1 && typeof first === "number" && first < 100 ? [...Array(first).keys()] : undefined;
    case "next":
      if (Array.isArray(first) && first.length === 0 && args.length === 1) throw new Stop();
      return Array.isArray(first) ? (first.length > 0 ? first[0] : second) : undefined;
    case "exit":
    case "sys.exit":
    case "SystemExit":
      throw new Stop(args.length === 0 || first === 0 || first === null);
    case "inspect.currentframe":
      return { name: "frame" };
    case "os.environ.get":
    case "os.getenv": {
      const value = text === undefined ? undefined : machine.variable(text);
      return value === null && args.length > 1 ? second : value;
    }
    case "os.getcwd":
      return machine.cwd;
    case "pathlib.Path.cwd":
      return pathOf(machine.cwd);
    case "pathlib.Path":
    case "pathlib.PurePath":
      return pathOf(joined(args));
    case "os.path.join":
      return joined(args);
    case "os.path.dirname":
      return text && (text.includes("/") ? dirname(`${text}x`) : "");
    case "os.path.split":
      return text && [callFunction("os.path.dirname", args, machine), text.slice(text.lastIndexOf("/") + 1)];
    case "os.path.expanduser":
      return text?.startsWith("~") ? undefined : text;
    case "os.path.expandvars":
      return (
        text &&
        filledIn(
          text.replace(/\$\{?(\w+)\}?/g, (_, variable) => placeholderFor(variable)),
          machine.variable,
        )
      );
    case "os.listdir": {
      const listing = absolute(first, machine);
      return listing && { listing };
    }
    case "os.path.basename":
      return text && basename(text);
    case "os.path.normpath":
      return text && normalize(text).replace(/(?<=[^:])\/$/, "");
    case "os.path.abspath":
      return absolute(first, machine);
    default:
      return askDisk(name, absolute(first, machine), machine);
  }
}

function askDisk(name: string, path: string | undefined, machine: Machine): Value {
  const [, question] = /^os\.path\.(realpath|exists|isdir|isfile)$/.exec(name) ?? [];
  if (!question || path === undefined) return undefined;
  if (question === "realpath") return machine.realPath(path);
  const kind = machine.kind(path);
  if (kind === undefined) return undefined;
  return question === "exists" ? kind !== null : kind === (question === "isdir" ? "folder" : "file");
}

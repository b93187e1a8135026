// What the programs print with which scripts name folders, list tasks and hand on flags.
import { absolutePath, dirname } from "../../../base/absolute-path.ts";
import type { Shell } from "./shell.ts";
import { isKnown, shielded, unknown } from "./text.ts";

/** Undefined for any other program. A list of files comes as the folder or glob that stands for it. */
export function outputOf([program, ...args]: readonly string[], input: string, shell: Shell): string | undefined {
  const operands = args.filter((arg) => !arg.startsWith("-"));
  const path = (): string => shell.walk.settled(operands[0] ?? ".");
  switch (program) {
    case "echo":
      return `${args.slice(Number(/^-[ne]$/.test(args[0] ?? ""))).join(" ")}\n`;
    case "printf":
      return printed(args);
    case "pwd":
      return shielded(shell.cwd);
    case "dirname":
      return shielded(dirname(path()));
    case "realpath":
    case "readlink":
      return isKnown(path()) ? shielded(absolutePath(shell.cwd, path())) : undefined;
    case "git":
      return args.includes("--show-toplevel") ? shielded(shell.repository.root) : undefined;
    case "ls":
      return operands.join("\n");
    case "find":
      return found(args.filter((arg) => !/^-print0?$/.test(arg)));
    case "cat":
    case "sort":
    case "uniq":
    case "xargs":
      return operands.length === 0 ? input : undefined;
    case "tee":
      for (const file of operands) shell.write(file, input);
      return input;
    case "tr":
      return args.join() === "\\n, " ? input : undefined;
    default:
      return undefined;
  }
}

/** The format is used again until the arguments run out. */
function printed([format = "", ...args]: readonly string[]): string {
  let text = "";
  do text += format.replaceAll("\\n", "\n").replace(/%[a-z]/g, () => args.shift() ?? "");
  while (args.length > 0 && /%[a-z]/.test(format));
  return text;
}

function found(args: readonly string[]): string {
  const firstTest = args.findIndex((arg) => /^[-!(]/.test(arg));
  const folders = firstTest < 0 ? args : args.slice(0, firstTest);
  const tests = args.slice(folders.length).join(" ").replace("-type f", "").trim();
  const name = /^-name (\S+)$/.exec(tests)?.[1];
  const files = !tests || /^\*\.ya?ml$/.test(name ?? "") ? "" : `/${name ? `**/${name}` : unknown(tests)}`;
  return folders.map((folder) => folder.replace(/\/$/, "") + files).join("\n");
}

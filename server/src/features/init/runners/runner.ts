import type { Shell } from "../flow/shell.ts";

/** A kind of file that holds shell commands. */
export interface Runner {
  owns(file: string): boolean;
  /** A word that another file has to contain to call this one. */
  calledAs(file: string): RegExp;
  /** Starts the file as a person or CI would, at whichever target, recipe or job the walk chooses. */
  start(file: string, shell: Shell): void;
  /** Follows a command, if it is one that calls such a file. */
  follow?(program: string, args: readonly string[], shell: Shell): void;
}

/** Takes an option's value out of the arguments. */
export function takeOption(args: string[], option: RegExp): string | undefined {
  const index = args.findIndex((arg) => option.test(arg.replace(/=.*/s, "")));
  if (index < 0) return undefined;
  const attached = /=(.*)/s.exec(args[index] ?? "")?.[1];
  return args.splice(index, attached === undefined ? 2 : 1)[1] ?? attached;
}

/** The `NAME=value` among the arguments. */
export function assignmentsIn(args: readonly string[]): Map<string, string> {
  const matches = args.map((arg) => /^([\w-]+)=(.*)/s.exec(arg)).filter((match) => match !== null);
  return new Map(matches.map(([, name = "", value = ""]) => [name, value]));
}

/** The first of the files that is there, in a folder. */
export function firstFile(names: readonly string[], folders: readonly string[], shell: Shell): string | undefined {
  return folders
    .flatMap((folder) => names.map((name) => `${folder}/${name}`))
    .find((file) => shell.repository.read(file));
}

import { basename } from "pathe";
import { dirname, foldersAbove } from "../../../base/absolute-path.ts";
import { lookUp } from "../../../base/collections.ts";
import { attempt } from "../../../base/errors.ts";
import type { Shell } from "../flow/shell.ts";
import { shielded } from "../flow/text.ts";
import { firstFile, type Runner, takeOption } from "./runner.ts";

export const packageScripts: Runner = {
  owns: (file) => basename(file) === "package.json",
  calledAs: () => /\b(?:p?npm|yarn|bun)\b/,

  start(file, shell) {
    run(file, shell.walk.chooseStart(Object.keys(scriptsIn(file, shell))) ?? "", [], shell);
  },

  follow(program, given, shell) {
    if (!/^(?:p?npm|yarn|bun)$/.test(program)) return;
    const args = [...given];
    const folder = shell.pathOf(takeOption(args, /^(?:--prefix|--dir|--cwd|-C)$/) ?? ".") ?? shell.cwd;
    const file = firstFile(["package.json"], [folder, ...foldersAbove(folder)], shell);
    const [name = "", ...rest] = args.slice(args.findIndex((arg) => !/^-|^run(?:-script)?$/.test(arg)));
    // npm keeps the options before `--` for itself.
    const passed = program === "npm" && !rest.includes("--") ? rest.filter((arg) => !arg.startsWith("-")) : rest;
    if (file)
      run(
        file,
        name,
        passed.filter((arg) => arg !== "--"),
        shell,
      );
  },
};

function run(file: string, name: string, args: readonly string[], shell: Shell): void {
  const script = lookUp(scriptsIn(file, shell), name);
  if (typeof script === "string")
    shell
      .child({ cwd: dirname(file), site: { file, name }, args: [] })
      .runText([script, ...args.map(shielded)].join(" "));
}

function scriptsIn(file: string, shell: Shell): Record<string, unknown> {
  return { ...attempt(() => JSON.parse(shell.repository.read(file)).scripts) };
}

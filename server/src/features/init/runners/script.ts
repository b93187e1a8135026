import { basename, extname } from "pathe";
import { dirname } from "../../../base/absolute-path.ts";
import { unique } from "../../../base/collections.ts";
import type { Shell } from "../flow/shell.ts";
import { patternSource } from "../flow/words.ts";
import type { Runner } from "./runner.ts";

const SCRIPT = /\.(?:ba|z)?sh$/;

export const scripts: Runner = {
  owns: (file) => SCRIPT.test(file),
  calledAs: (file) => new RegExp(patternSource(basename(file))),

  start(file, shell) {
    // A script does not say where it is started. These are the likely folders, the likeliest first.
    const cwd = shell.walk.choose("folder", unique([shell.repository.root, dirname(file), dirname(dirname(file))]));
    run(file, shell.child({ cwd, assumedFolder: cwd }));
  },

  follow(program, args, shell) {
    if (/^(?:ba|z)?sh$/.test(program)) {
      const [first = "", ...rest] = args.slice(args.findIndex((arg) => !/^-|^pipefail$/.test(arg)));
      if (args.some((arg) => /^-[a-z]*c$/.test(arg))) shell.child().runText(first);
      else run(shell.pathOf(first), shell.child({ args: rest }));
    } else if (program === "source" || program === ".") shell.runText(textAt(shell.pathOf(args[0] ?? ""), shell));
    else if (SCRIPT.test(program)) run(shell.pathOf(program), shell.child({ args }));
  },
};

function run(file: string | undefined, shell: Shell): void {
  if (file) shell.child({ site: { file, name: basename(file, extname(file)) } }).runText(textAt(file, shell));
}

/** Files such as .env hold secrets, and no launch. */
function textAt(file: string | undefined, shell: Shell): string {
  return file && SCRIPT.test(file) ? shell.repository.read(file) : "";
}

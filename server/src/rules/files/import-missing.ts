import { basename, relative } from "pathe";
import { dirname } from "../../base/absolute-path.ts";
import { uniqueBy } from "../../base/collections.ts";
import { didYouMean } from "../../base/words.ts";
import type { Lookup } from "../../framework/imports.ts";
import { type PlanLayout, SANDBOX } from "../../framework/layout.ts";
import { type FailedImport, failedImportsOf } from "../inputs/losses.ts";
import { defineRule } from "../rule.ts";
import { checkThat } from "../shell/example.ts";

const CHECK = `${checkThat("python3 $TASK_DIR/check.py")}# file: check.py\nfrom helpers.report import load\n`;

const MAY_OUTLIVE_FAILURE = /\||(?:^|[;&\s])(?:if|until|while|!) /;

export const importMissing = defineRule({
  id: "import-missing",
  severity: "error",
  summary: "A Python script that a command starts imports a module of the project that is not there.",
  docs: {
    why: "The task loads, the agent runs, and then the script stops at its import. The rule follows the scripts and inline programs of hooks and checks, and the modules that they import in turn, also through `importlib` and `runpy`. It works out the folders that they add to `sys.path` from `__file__`, `os.path`, `pathlib`, a declared variable or a search upwards, and reads `PYTHONPATH` in the command.\n\nA module is the project's if its package is there, if its name starts with `_` or a dot, or if the folder that the script adds does not exist. Where the script adds a folder that gives it nothing, an import that follows is a warning, since it may be installed. The rule is silent where a folder cannot be worked out, on an import under `try` (unless the handler adds a folder and tries again) or under a condition that it cannot decide, on what `env_packages`, a hook, the command or the Dockerfile installs, and on files of the sandbox once the agent has had them.",
    bad: `${CHECK}# file: helpers/reports.py`,
    good: `${CHECK}# file: helpers/report.py`,
  },
  on: {
    file(subject, { report }) {
      const failures = failedImportsOf(subject).filter(({ fault }) => fault !== "lost");
      for (const failure of uniqueBy(failures, ({ lookup }) => lookup.module)) {
        const { command, trace, lookup, fault, layout } = failure;
        const step = command.criterion ? "check" : "hook";
        const outcome = `so ${MAY_OUTLIVE_FAILURE.test(command.text) ? "it stops there" : `the ${step} fails`}${fault === "suspect" ? " unless that is installed" : ""}`;
        report({
          at: command.command,
          within: trace.launch.span,
          topic: lookup.module,
          severity: fault === "suspect" ? "warning" : "error",
          message: `${whoImports(lookup)}, which ${whereItIsNot(failure)}, ${outcome}.${hint(lookup, layout.onHost)}`,
          assumes: foldersOf(lookup).some((folder) => folder.startsWith(SANDBOX))
            ? [{ that: "no experiment helps" }]
            : [],
        });
      }
    },
  },
});

export function whoImports({ importer, module }: Lookup): string {
  return `${importer ? basename(importer) : "This program"} ${module.includes("/") ? "loads" : "imports"} ${basename(module)}`;
}

function foldersOf({ module, packageFolders, added }: Lookup): readonly string[] {
  return module.includes("/") ? [dirname(module)] : (packageFolders ?? added);
}

function whereItIsNot({ lookup, command }: FailedImport): string {
  const folder = foldersOf(lookup).at(-1);
  if (folder === undefined) return "is not on its path";
  if (folder.startsWith(SANDBOX)) return `nothing stages in ${relative(SANDBOX, folder) || "the sandbox"}`;
  return `is not in ${relative(dirname(command.command.origin.source.path), folder) || "this folder"}`;
}

function hint(lookup: Lookup, layout: PlanLayout): string {
  const entries = foldersOf(lookup).flatMap((folder) => {
    const source = layout.locate(folder)?.source;
    return source ? layout.framework.reader.list(source) : [];
  });
  const modules = entries.flatMap(({ name }) => /^(\w+)\.py$/.exec(name)?.[1] ?? []);
  return didYouMean(basename(lookup.module, ".py").replace(/.*\./, ""), modules);
}

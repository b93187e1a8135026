import { groupBy, unique } from "../../base/collections.ts";
import { countOf } from "../../base/words.ts";
import { traceOf } from "../../framework/imports.ts";
import { failedImportsOf } from "../inputs/losses.ts";
import { defineRule } from "../rule.ts";
import { checkThat } from "../shell/example.ts";
import { containerFixes, withCaution } from "./container-fix.ts";
import { whoImports } from "./import-missing.ts";

const example = (script: string): string => `# file: tasks/a/task.yaml
task_id: a
description: An example.
initial_prompt: Write out.txt.
sandbox: { driver: docker }
${checkThat("python3 $TASK_DIR/check.py")}# file: tasks/a/check.py
${script}
# file: task-lint.yaml
variables: { ROOT: . }
`;

export const importNotInContainer = defineRule({
  id: "import-not-in-container",
  severity: "error",
  summary: "Under docker, a Python script imports a module of the project that the container lacks.",
  docs: {
    why: "From 0.11.0 `$TASK_DIR` is a lone copy of the task's folder, without its links, so a script that looks for shared modules above it finds nothing. A folder that it adds through a variable has to be mounted too. The rule follows imports as [import-missing](import-missing.md) does, once as on the host and once as in the container. Where a mount could supply the module and no run is declared, it is info. It is silent where the Dockerfile or `env_packages` names the module, and where `PYTHONPATH` is passed in.",
    bad: `${example("import pathlib, sys\nsys.path.insert(0, str(pathlib.Path(__file__).parents[1]))\nimport helpers")}# file: tasks/helpers.py`,
    good: `${example("import helpers")}# file: tasks/a/helpers.py`,
    fix: "That of [path-not-in-container](path-not-in-container.md): it mounts the modules, and sets `PYTHONPATH` for the command where that is needed.",
  },
  inBrief: () => ({
    fact: "a script imports a module that its container lacks",
    advice: "Move the module into the task's folder, or mount it.",
  }),
  on: {
    file(subject, { report, release }) {
      const lost = failedImportsOf(subject).filter(({ fault }) => fault === "lost");
      for (const alike of groupBy(lost, ({ command }) => command.command.origin.source).values()) {
        const [{ command, trace, lookup, layout }] = alike;
        const others = unique(alike.map((each) => each.command.command)).slice(1);
        const more = others.length > 0 ? ` So it is with ${countOf(others.length, "more command")} of this file.` : "";
        const inContainer = traceOf(trace.launch, command.phase, layout);
        const isCopy = [inContainer.script, ...inContainer.folders].some((path) => path?.startsWith("/work"));
        const cause = isCopy ? "the task's folder is a lone copy there" : "no mount supplies it";
        const fixes = containerFixes(subject, command.command);
        const advice = "Move the module into the task's folder, or name its folder in PYTHONPATH and mount it";
        report({
          at: command.command,
          within: trace.launch.span,
          message: `${whoImports(lookup)}, which is not in the container (coder-eval ${release}): ${cause}.${more}`,
          advice: `${withCaution(advice, fixes)}.`,
          related: others.map((at) => ({ at, message: "also fails on an import" })),
          // Suites that share modules mostly get them mounted through a plugin, which a launch that we do not see may add.
          severity: isCopy || layout.plan.run.isDeclared ? "error" : "info",
          assumes: isCopy ? [] : [{ that: "no experiment helps" }],
          fixes,
        });
      }
    },
  },
});

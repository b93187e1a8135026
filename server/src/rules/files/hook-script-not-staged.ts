import { basename, relative } from "pathe";
import { absolutePath, dirname } from "../../base/absolute-path.ts";
import { didYouMean } from "../../base/words.ts";
import { type Command, commandsOfPlan, writtenCommands } from "../../framework/commands.ts";
import { BRINGS_FILES, type PlanLayout, SANDBOX } from "../../framework/layout.ts";
import type { Plan } from "../../framework/plan.ts";
import { shellScriptOf } from "../../syntax/shell.ts";
import { type Start, startsOf } from "../../syntax/shell-starts.ts";
import { shellOf } from "../inputs/commands.ts";
import { mayLackAKey } from "../inputs/launches.ts";
import { layoutsOf } from "../inputs/layouts.ts";
import { type Context, defineRule } from "../rule.ts";

const SEED = `
      pre_run: [{ command: python3 setup/seed.py }]
      # file: setup/seed.py`;

/** Programs that make no script without naming it. */
const PLAIN_PROGRAM = /^(?:|cd|echo|printf|export|set|test|\[|true|sleep|mkdir|rm|chmod|touch|cat)$/;

/** An interpreter before anything but a variable or a program text, or a word that is a script's relative path. */
const RELATIVE_SCRIPT =
  /(?:python[\d.]*|sh|node|ruby|perl) +(?!-c |"?\$)|(?:^|[\s;&|(])[\w.][\w./-]*\.(?:py|(?:ba)?sh|[cm]?js|rb|pl)\b/;

export const hookScriptNotStaged = defineRule({
  id: "hook-script-not-staged",
  severity: "error",
  summary: "A hook starts a script that the sandbox does not have.",
  docs: {
    why: "A hook runs in the sandbox, not beside the task, and finds only what the templates have brought. It is an error where nothing has run before. After another program, or after the agent, it is a warning, and only if the script's folder is staged or the script lies beside the task. The rule is silent where an earlier step copies, unpacks or names the script, where the command makes a test first, and where a repository or the image may supply it.",
    bad: SEED,
    good: `
      sandbox: { template_sources: [{ type: template_dir, path: setup, mount_point: setup }] }${SEED}`,
  },
  on: {
    task(task, context) {
      for (const layout of mayLackAKey(task) ? [] : layoutsOf(task)) {
        if (!hasHookWithScript(layout.plan) || shellOf(layout.plan, task) === undefined) continue;
        const hooks = commandsOfPlan(layout.plan, []);
        for (const [index, hook] of hooks.entries())
          for (const start of startsIn(hook)) checkStart(start, hook, hooks.slice(0, index), layout, context);
      }
    },
  },
});

/** Spares most tasks a closer look. */
function hasHookWithScript({ config }: Plan): boolean {
  return writtenCommands(config).some(({ command }) => RELATIVE_SCRIPT.test(command.value ?? ""));
}

/** Under cmd.exe only the plainest of commands is read, and as sh would read it. */
function startsIn(hook: Command): Start[] {
  const isPlain = hook.runsInCmd && /^python3? [\w./-]+(?: |$)/.test(hook.text);
  const script = isPlain ? shellScriptOf(hook.text) : hook.script;
  return script
    ? startsOf(script).filter(({ kind, folder, text }) => kind === "file" && /^[\w./-]+$/.test(folder + text))
    : [];
}

function checkStart(
  start: Start,
  hook: Command,
  earlier: readonly Command[],
  layout: PlanLayout,
  { reader, report }: Context<never>,
): void {
  const path = absolutePath(absolutePath(SANDBOX, start.folder), start.text);
  const absence = path.startsWith(SANDBOX) ? layout.locate(path)?.absence : undefined;
  const isGuarded =
    hook.text.includes("||") || /(?:^|[;&\s])(?:if|case|test|\[) /.test(hook.text.slice(0, start.offset));
  // node adds the extension itself.
  if (!absence || layout.kind(`${path}.js`) || isGuarded) return;
  const name = basename(path);
  const before = [...earlier.map(({ text }) => text), hook.text.slice(0, start.offset)];
  const prompt = hook.phase === "post_run" ? (layout.plan.prompt() ?? name) : "";
  const isMade = (text: string): boolean =>
    BRINGS_FILES.test(text) || (text.includes(name) && !text.includes(`python3 ${start.text}`));
  if (before.some(isMade) || prompt.includes(name)) return;

  const inSandbox = relative(SANDBOX, path);
  const stagedFolder = inSandbox.includes("/") ? layout.locate(dirname(path))?.source : undefined;
  const isBeside = reader.kind(absolutePath(layout.taskFolder ?? "/", inSandbox)) === "file";
  const calls = [
    ...earlier.map(({ script }) => script?.calls),
    hook.script?.calls.filter(({ node }) => node.pos < start.offset) ?? [],
  ];
  const isFirst =
    hook.phase === "pre_run" && calls.every((some) => some?.every(({ program }) => PLAIN_PROGRAM.test(program)));
  if (!isFirst && !stagedFolder && !isBeside) return;

  const neighbours = stagedFolder ? reader.list(stagedFolder).map((entry) => entry.name) : [];
  const advice =
    absence === "left-out"
      ? " A template has it under an ignored name: add it to include_patterns."
      : isBeside
        ? " It lies beside the task, and a hook runs in the sandbox: stage it with a template_dir."
        : didYouMean(name, neighbours) || " Stage it with a template_dir.";
  report({
    at: hook.command,
    within: start.span,
    severity: isFirst ? "error" : "warning",
    message: `Nothing stages ${inSandbox}, so the hook fails${isFirst ? "" : " unless an earlier step makes it"}.${advice}`,
    related:
      layout.taskFile && hook.command.origin.source.path !== layout.taskFile
        ? [{ at: layout.plan.config.get("task_id"), message: "for this task" }]
        : [],
    assumes: [{ that: "no experiment helps" }],
  });
}

import { basename, relative } from "pathe";
import { isWithin } from "../../base/absolute-path.ts";
import { listOf } from "../../base/words.ts";
import { ignoredNames } from "../../framework/ignored-names.ts";
import { folderOf, resolvePath } from "../../framework/paths.ts";
import { templateFolder } from "../../framework/staging.ts";
import type { TaskSubject } from "../../project/subject.ts";
import { commandsOf } from "../inputs/commands.ts";
import { launchesOf } from "../inputs/launches.ts";
import { type Context, defineRule } from "../rule.ts";

interface Answer {
  readonly path: string;
  readonly what: string;
  readonly isReference?: boolean;
}

export const answerStaged = defineRule({
  id: "answer-staged",
  severity: "warning",
  summary: "A template copies the task file or the reference into the sandbox.",
  docs: {
    why: "A `template_dir` is copied whole, so the agent can read the criteria or the solution. The rule is silent where the answer lies under an ignored name, and on a reference that a command of the task compares against, which is then a fixture.",
    bad: "sandbox: { template_sources: [{ type: template_dir, path: . }] }",
    good: `
      sandbox: { template_sources: [{ type: template_dir, path: start }] }
      # file: start/main.py`,
  },
  on: {
    task(task, context) {
      const { reader, release, report } = context;
      let answers: Answer[] | undefined;
      for (const { config } of launchesOf(task)) {
        const sandbox = config.get("sandbox");
        for (const source of sandbox.get("template_sources").items()) {
          const folder = templateFolder(source, reader);
          if (folder === undefined) continue;
          answers ??= answersOf(task, context);
          const isCopied = ({ path, isReference }: Answer): boolean =>
            isWithin(folder, path) &&
            !(isReference && isFixture(path, task)) &&
            !ignoredNames(release, sandbox.get("ignore_patterns").value).hides(relative(folder, path));
          const staged = answers.filter(isCopied).map(({ what }) => what);
          if (staged.length === 0) continue;
          const message = `This folder holds ${listOf(staged)}, which the agent then finds in its sandbox. Keep the starting files in a folder of their own.`;
          report({ at: source.child("path"), message });
        }
      }
    },
  },
});

function answersOf(task: TaskSubject, { reader }: Context<never>): Answer[] {
  const reference = task.task.view.get("reference");
  const references = [reference.get("file"), reference.get("directory")].flatMap((at) =>
    at.value ? [resolvePath(reader, folderOf(at), at.value)] : [],
  );
  return [
    { path: reader.realPath(task.source.path), what: "the task file with its criteria" },
    ...references.map((path) => ({ path, what: "the reference", isReference: true })),
  ];
}

/** A command that compares the agent's copy with it checks that the agent has left it alone. */
function isFixture(reference: string, task: TaskSubject): boolean {
  const names = [basename(reference), "REFERENCE_DIR"];
  return commandsOf(task).some(
    ({ text, criterion }) =>
      criterion && /\b(?:diff|cmp|filecmp)\b/.test(text) && names.some((name) => text.includes(name)),
  );
}

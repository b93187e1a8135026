import { unique } from "../../base/collections.ts";
import { listOf, theyDo } from "../../base/words.ts";
import type { Matrix } from "../../framework/matrix/matrix.ts";
import { INSTRUCTION_FILES } from "../../framework/matrix/trait-rows.ts";
import { mayStartWith } from "../inputs/launches.ts";
import { plansOf } from "../inputs/plans.ts";
import { defineRule } from "../rule.ts";
import type { HarnessPlan } from "../scopes.ts";
import { stagedFile } from "./staged-file.ts";

interface Unread {
  readonly file: string;
  /** The harnesses of the task that do read it. */
  readonly readers: string[];
  /** The name under which this harness would read it. */
  readonly otherName?: string;
}

export const instructionsNotRead = defineRule<Unread>({
  id: "instructions-not-read",
  severity: "warning",
  speculates: true,
  summary: "A staged CLAUDE.md or AGENTS.md reaches only some harnesses of the run.",
  docs: {
    why: "One agent starts with these instructions and another without. The rule looks at the top of the sandbox. It is silent where each harness reads a file of its own, where none reads any, where the file is empty or the prompt names it, and where a hook or a repository may bring the other file.",
    bad: `
      sandbox:
        template_sources:
          - { type: starter_files, files: [{ path: CLAUDE.md, content: Never edit the tests. }] }`,
    good: `
      sandbox:
        template_sources:
          - { type: starter_files, files: [{ path: AGENTS.md, content: Never edit the tests. }] }`,
    flags: { release: "0.12.16", types: ["claude-code", "codex"] },
  },
  on: {
    plan(plan, { matrix, subject, report }) {
      const { harness } = plan;
      const own = filesReadIn(plan, matrix);
      if (!own || own.length === INSTRUCTION_FILES.length) return;
      for (const file of INSTRUCTION_FILES) {
        const { at, text } = stagedFile(file, plan, subject.framework) ?? {};
        if (!at || text?.trim() === "" || isNamedInPrompt(file, plan)) continue;
        if (own.some((name) => mayStartWith(plan, name, subject))) continue;
        const reads = (other: HarnessPlan): boolean =>
          other.harness !== harness &&
          filesReadIn(other, matrix)?.find((name) => stagedFile(name, other, subject.framework)) === file;
        const readers = unique(
          plansOf(subject)
            .filter(reads)
            .map((other) => other.harness),
        );
        if (readers.length > 0) report({ at, harness, topic: file, data: { file, readers, otherName: own[0] } });
      }
    },
  },
  describe(cases) {
    const { file, readers } = cases[0].data;
    const others = listOf(
      cases.flatMap(({ harnesses }) => harnesses),
      "or",
    );
    const names = unique(cases.map(({ data }) => data.otherName));
    const advice = names.includes(undefined) ? "Put its text in the prompt" : `Stage it as ${names[0]}`;
    return `${theyDo(readers, "read")} this ${file}, but it does not reach ${others}. ${advice}.`;
  },
});

/** Undefined where that is not known. */
function filesReadIn({ harness, config }: HarnessPlan, matrix: Matrix): readonly string[] | undefined {
  const { state, reads = [] } = matrix.trait("instruction files", harness);
  if (state === "unknown" || state === "unused") return undefined;
  const sources = config.get("agent").child("setting_sources").value;
  return Array.isArray(sources) && !sources.includes("project") ? [] : reads;
}

/** The task itself then leads every agent to the file. */
function isNamedInPrompt(file: string, { config }: HarnessPlan): boolean {
  return [config.get("initial_prompt"), config.get("agent").get("system_prompt")].some(({ value }) =>
    value?.includes(file),
  );
}

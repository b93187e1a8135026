// The work that compares with a revision. It is loaded on demand, so a plain lint does not wait for it.

import { readFileSync } from "node:fs";
import { attempt, UsageError, unlessRefused } from "../base/errors.ts";
import { isText, valuesAt } from "../base/plain-data.ts";
import { changesSince } from "../features/changes/changes.ts";
import { literalBlock } from "../features/literal-markdown.ts";
import { type LintResult, lint, openWorkspace } from "../lint/lint.ts";
import { type Selection, select } from "../lint/select.ts";
import { type Comparison, lintCompared, lintEditedTasks, onlyNew } from "../lint/since/since.ts";
import { checkAhead } from "../node/check-ahead.ts";
import { disk, hereWith } from "../node/disk.ts";
import { mergeBaseOf } from "../node/git-history.ts";
import { openPast, repositoryOf } from "../node/past.ts";
import type { Workspace } from "../project/workspace.ts";
import { cachedWorkspace } from "./cached-workspace.ts";
import { CHANGE_FORMATS } from "./formats/changes.ts";
import { flagsOf, type SharedOptions } from "./session.ts";
import { inert, print } from "./terminal.ts";

export interface ChangesOptions extends SharedOptions {
  readonly format: keyof typeof CHANGE_FORMATS;
}

export function printChanges(revision: string, paths: readonly string[], options: ChangesOptions): void {
  const workspace = openWorkspace(disk, hereWith(flagsOf(options)));
  const selection = select(workspace, ...paths);
  const report = changesSince(workspace, selection, openPast(workspace, selection, revision));
  print(CHANGE_FORMATS[options.format](report));
}

export interface Review {
  readonly workspace: Workspace;
  readonly result: LintResult & { readonly comparison?: Comparison };
  /** Markdown for the job summary. */
  describeChange(): string;
  /** Writes the cache. */
  save(): void;
}

/** A lint with `--since`, or else one that tells the findings of the pull request from the others. */
export async function reviewLint(
  paths: readonly string[],
  options: SharedOptions & { readonly cache: boolean; readonly since?: string },
): Promise<Review> {
  const { workspace, save } = await cachedWorkspace(paths, options);
  const selection = select(workspace, ...paths);
  const { since } = options;
  let past: ReturnType<typeof openPast>;
  try {
    past = openPast(workspace, selection, since ?? pullRequestBase(workspace, selection));
  } catch (error) {
    if (since !== undefined || !(error instanceof UsageError)) throw error;
    await checkAhead(paths, [workspace]);
    const describeChange = (): string =>
      `${literalBlock(inert(`What the pull request changes is not known. ${error.message}`))}\n`;
    return { workspace, result: lint(workspace, paths), describeChange, save };
  }
  const quick = since === undefined ? undefined : lintEditedTasks(workspace, selection, past);
  if (!quick) await checkAhead(paths, [workspace, past.workspace], { history: past.history });
  const result = quick ?? lintCompared(workspace, selection, past);
  return {
    workspace,
    result: since === undefined ? result : onlyNew(workspace, result),
    describeChange: () => CHANGE_FORMATS.markdown(changesSince(workspace, selection, past)),
    save,
  };
}

/** The first name of the pull request's base that this checkout has, with enough history. */
function pullRequestBase(workspace: Workspace, selection: Selection): string {
  const { GITHUB_BASE_REF: branch = "", GITHUB_REF = "", GITHUB_SHA, GITHUB_EVENT_PATH = "" } = process.env;
  const repository = repositoryOf(workspace, selection);
  const baseOf = (revision: string): string | undefined => unlessRefused(() => mergeBaseOf(repository, revision));
  // By default a workflow has GitHub's trial merge, whose first parent is the base branch as it was then.
  const isTrialMerge = /^refs\/pull\/\d+\/merge$/.test(GITHUB_REF) && baseOf("HEAD") === GITHUB_SHA;
  const event: unknown = attempt(() => JSON.parse(readFileSync(GITHUB_EVENT_PATH, "utf8")));
  const names = [isTrialMerge && "HEAD^1", `origin/${branch}`, ...valuesAt(event, "pull_request.base.sha"), branch];
  const found = names.filter(isText).find(baseOf);
  if (found !== undefined) return found;
  throw new UsageError(`This checkout does not reach back to ${branch}. Give actions/checkout fetch-depth: 0.`);
}

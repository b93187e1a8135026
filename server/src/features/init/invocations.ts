// Finds each `coder-eval run` that a repository's files can start.

import { isWithin } from "../../base/absolute-path.ts";
import { cached } from "../../base/collections.ts";
import { LIMITS } from "../../base/limits.ts";
import { withoutBom } from "../../base/text.ts";
import { unignoredFilesUnder } from "../../project/files/plain-search.ts";
import { repositoryAt } from "../../project/governing.ts";
import type { Workspace } from "../../project/workspace.ts";
import { type Invocation, type Repository, Shell } from "./flow/shell.ts";
import { explore } from "./flow/walk.ts";
import { launchOf } from "./launch.ts";
import { justfiles } from "./runners/justfile.ts";
import { makefiles } from "./runners/makefile.ts";
import { packageScripts } from "./runners/package-json.ts";
import { assignmentsIn } from "./runners/runner.ts";
import { scripts } from "./runners/script.ts";
import { workflows } from "./runners/workflow.ts";

const RUNNERS = [makefiles, justfiles, packageScripts, scripts, workflows];
/** What may stand before a program: another that only starts it, with its options and variables. */
const WRAPPER = /^(?:env|exec|time|timeout|nohup|sudo|uv|poetry|run|\d+[smh]?|-.*|\w+=.*)$/s;
const PLAIN_LAUNCH = /^(?!.*\b(?:echo|printf)\b)[^#'"`\n]*coder-eval (?:run|execute) /m;

export interface FoundInvocations {
  readonly invocations: readonly Invocation[];
  /** Files with more ways through them than were followed, or with a launch that no way led to. */
  readonly unfinished: readonly string[];
}

export function findInvocations(workspace: Workspace, folder: string): FoundInvocations {
  const root = repositoryAt(workspace, folder) ?? folder;
  const repository = openRepository(workspace, root);
  const files = unignoredFilesUnder(workspace, root, (file) => RUNNERS.some(({ owns }) => owns(file)));
  const candidates = RUNNERS.flatMap((runner) => files.filter(runner.owns).map((file) => ({ runner, file })));
  const launchers = new Set<(typeof candidates)[number]>();
  // A file that calls a launcher is one too, as when a workflow calls make.
  for (let before = -1; launchers.size > before; ) {
    before = launchers.size;
    for (const each of candidates) {
      if (launchers.has(each) || !repository.mayLaunch(repository.read(each.file))) continue;
      launchers.add(each);
      repository.signs.push(each.runner.calledAs(each.file));
    }
  }
  const results = [...launchers].map(({ runner, file }) => ({
    file,
    ...explore<Invocation>(
      (walk) => runner.start(file, new Shell(walk, repository, root, { file, name: "" })),
      ({ args, ...place }) => JSON.stringify([launchOf(args), place]),
    ),
  }));
  const invocations = results.flatMap(({ found }) => found);
  const isMissed = (file: string): boolean =>
    PLAIN_LAUNCH.test(repository.read(file)) && !invocations.some(({ site }) => site.file === file);
  const unfinished = results.filter(({ file, isComplete }) => !isComplete || isMissed(file));
  return { invocations, unfinished: unfinished.map(({ file }) => file) };
}

function openRepository({ reader }: Workspace, root: string): Repository & { readonly signs: RegExp[] } {
  const memory = new Map<string, unknown>();
  const remember = <T>(key: string, compute: () => T): T => cached(memory, key, compute) as T;
  const textOf = (file: string): string => (isWithin(root, file) && reader.read(file, LIMITS.yamlBytes).text) || "";
  const signs = [/coder[-_]eval/];
  return {
    root,
    signs,
    remember,
    read: (file) => remember(`text ${file}`, () => withoutBom(textOf(file)).replaceAll("\r\n", "\n")),
    mayLaunch: (text) => signs.some((sign) => sign.test(text)),
    enter(words, caller) {
      const start = words.findIndex((word) => !WRAPPER.test(word));
      const [program = "", ...args] = words.slice(start);
      const shell = start > 0 ? caller.child() : caller;
      for (const [name, value] of assignmentsIn(words.slice(0, start))) shell.variables.set(name, [value]);
      for (const runner of RUNNERS) runner.follow?.(shell.walk.settled(program), args, shell);
    },
  };
}

import { once } from "node:events";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { attempt } from "../base/errors.ts";
import { checkFile, isStored } from "../lint/check-file.ts";
import { openWorkspace } from "../lint/lint.ts";
import type { Workspace, WorkspaceOptions } from "../project/workspace.ts";
import { Cache } from "./cache.ts";

export const SECOND_THREAD = "--as-second-thread";

/** Below this, starting and warming up a thread costs more than it saves. A third would take more memory than we allow. */
const WORTH_A_THREAD = 300;

interface Job {
  /** One for each workspace. */
  readonly options: readonly Omit<WorkspaceOptions, "ruleIds" | "store">[];
  readonly files: readonly string[];
  /** Shared: 1 for each file that a thread has taken. */
  readonly taken: Int32Array;
  readonly isKept: boolean;
}

/**
 * Fills the cache with the results of many files, on two threads that start from opposite ends. It only saves time:
 * whatever fails here is left out, and the lint that follows meets it again and reports it.
 */
export async function checkAhead(
  workspaces: readonly Workspace[],
  candidates: readonly string[],
  cache: Cache,
): Promise<void> {
  if (candidates.length < WORTH_A_THREAD || availableParallelism() < 2) return;
  const isMissing = (file: string): boolean =>
    workspaces.some((workspace) => attempt(() => !isStored(workspace, file)));
  const files = cache.isEmpty ? candidates : candidates.filter(isMissing);
  if (files.length < WORTH_A_THREAD) return;
  const { Worker } = await import("node:worker_threads");
  const job: Job = {
    options: workspaces.map(({ options: { store: _, ...options } }) => options),
    files,
    taken: new Int32Array(new SharedArrayBuffer(4 * files.length)),
    isKept: cache.isKept,
  };
  const thread = new Worker(join(__filename, "../cli.cjs"), { argv: [SECOND_THREAD], workerData: job });
  const answer = once(thread, "message").catch(() => []);
  work(workspaces, job, files.keys());
  cache.adopt((await answer)[0] ?? new Map());
  thread.unref();
}

export async function runSecondThread(): Promise<void> {
  const { parentPort, workerData } = await import("node:worker_threads");
  const job: Job = workerData;
  const cache = new Cache(job.isKept);
  const workspaces = job.options.map((options) => openWorkspace(cache.reader, { ...options, store: cache }));
  work(workspaces, job, [...job.files.keys()].reverse());
  parentPort?.postMessage(cache.fresh);
}

function work(workspaces: readonly Workspace[], { files, taken }: Job, order: Iterable<number>): void {
  for (const index of order) {
    if (Atomics.exchange(taken, index, 1) === 1) return;
    for (const workspace of workspaces) attempt(() => checkFile(workspace, files[index] as string));
  }
}

// Checks many files on several threads. It only saves time: whatever fails here, the lint that follows meets and reports.

import { once } from "node:events";
import { availableParallelism } from "node:os";
import { type StoredResults, storeOf } from "../base/database.ts";
import { attempt } from "../base/errors.ts";
import { shiftsIn } from "../features/upgrade/compare.ts";
import { checkFile } from "../lint/check-file.ts";
import { openWorkspace } from "../lint/lint.ts";
import type { Workspace, WorkspaceOptions } from "../project/workspace.ts";
import { disk } from "./disk.ts";
import { type History, pastWorkspace } from "./past-disk.ts";
import { versionedDisk } from "./versioned-disk.ts";

export const AS_THREAD = "--as-thread";

/** A thread has to start and warm up, which takes as long as checking a hundred files, and holds about 60 MiB. */
const FILES_PER_THREAD = 150;
const MAX_THREADS = 4;
/** V8 compiles and collects for each thread on another core. On two cores, two threads take as long as one, and more memory. */
const CORES_PER_THREAD = 2;
/** Node 24 would let the garbage of each thread grow to over 100 MiB, which buys no time. */
const THREAD_LIMITS = { maxYoungGenerationSizeMb: 24 };

interface Job {
  /** One for each workspace. */
  readonly options: readonly WorkspaceOptions[];
  /** For `--since` and `changes`: how to open one more workspace, which has the first one's files as of the merge base. */
  readonly history: History | undefined;
  readonly isVersioned: boolean;
  readonly files: readonly string[];
  /** Shared by all threads: how many of the files have been taken. */
  readonly taken: Int32Array;
}

/** Leaves the result of each file at hand in each workspace. With `history`, the last workspace is the merge base's. */
export async function checkOnThreads(
  workspaces: readonly Workspace[],
  files: readonly string[],
  history?: History,
): Promise<void> {
  const count = Math.floor(
    Math.min(availableParallelism() / CORES_PER_THREAD, files.length / FILES_PER_THREAD, MAX_THREADS),
  );
  if (count < 2) return;
  const { Worker } = await import("node:worker_threads");
  const job: Job = {
    options: workspaces.slice(0, history ? -1 : undefined).map(({ options }) => options),
    history,
    isVersioned: workspaces.some(({ reader }) => reader.files.version),
    files,
    taken: new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT)),
  };
  const answers = Array.from({ length: count - 1 }, async (): Promise<StoredResults[]> => {
    const [results = []] = await once(
      new Worker(new URL("cli.cjs", import.meta.url), {
        argv: [AS_THREAD],
        workerData: job,
        resourceLimits: THREAD_LIMITS,
      }),
      "message",
    ).catch(() => []);
    return results;
  });
  work(workspaces, job);
  for (const answer of await Promise.all(answers))
    for (const [index, results] of answer.entries()) workspaces[index]?.reader.useStore(storeOf(results));
  // A draft of fixes takes over only the results that its workspace has taken in.
  for (const file of files) check(workspaces, file, job);
}

export async function runAsThread(): Promise<void> {
  const { parentPort, workerData } = await import("node:worker_threads");
  const job: Job = workerData;
  const workspaces = job.options.map((options) => openWorkspace(job.isVersioned ? versionedDisk : disk, options));
  if (job.history) workspaces.push(pastWorkspace(workspaces[0] as Workspace, job.history));
  work(workspaces, job);
  parentPort?.postMessage(workspaces.map(({ reader }) => reader.copyResultsTo(new Map())));
}

function work(workspaces: readonly Workspace[], job: Job): void {
  const { files, taken } = job;
  for (;;) {
    const file = files[Atomics.add(taken, 0, 1)];
    if (file === undefined) return;
    check(workspaces, file, job);
  }
}

/** Two workspaces without a history are those of an upgrade. */
function check(workspaces: readonly Workspace[], file: string, { history }: Job): void {
  for (const workspace of workspaces) attempt(() => checkFile(workspace, file));
  const [pinned, target] = workspaces;
  if (pinned && target && !history) attempt(() => shiftsIn({ pinned, target }, file));
}

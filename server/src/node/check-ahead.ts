// Checks a command's files before its lint starts, on several threads where that pays. It only saves time: whatever
// fails here, the lint meets again and reports.

import { once } from "node:events";
import { availableParallelism } from "node:os";
import { type StoredResults, storeOf } from "../base/database.ts";
import { attempt } from "../base/errors.ts";
import { shiftsIn } from "../features/upgrade/compare.ts";
import { checkFile } from "../lint/check-file.ts";
import { openWorkspace } from "../lint/lint.ts";
import { filesOf, select } from "../lint/select.ts";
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
const resourceLimits = { maxYoungGenerationSizeMb: 24 };

/** What the second workspace of a command is: the files at a merge base, or under the options of an upgrade. */
type Against = { readonly history: History } | { readonly upgrade: WorkspaceOptions };

interface Job {
  readonly options: WorkspaceOptions;
  readonly against: Against | undefined;
  readonly isVersioned: boolean;
  readonly files: readonly string[];
  /** Shared by all threads: how many of the files have been taken. */
  readonly taken: Int32Array;
}

type Workspaces = readonly [Workspace, Workspace?];

/** Leaves the result of each selected file at hand. A file is checked in both workspaces in a row, and so parsed once. */
export async function checkAhead(paths: readonly string[], workspaces: Workspaces, against?: Against): Promise<void> {
  const [{ options, reader }] = workspaces;
  const files = filesOf(select(workspaces[0], ...paths)).filter((file) =>
    workspaces.some((each) => each && !checkFile.isAtHand(each, file)),
  );
  const taken = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  const job: Job = { options, against, isVersioned: Boolean(reader.files.version), files, taken };
  const threads = Math.min(availableParallelism() / CORES_PER_THREAD, files.length / FILES_PER_THREAD, MAX_THREADS);
  if (threads >= 2) {
    const { Worker } = await import("node:worker_threads");
    const answers = Array.from({ length: threads - 1 }, async () => {
      const program = new URL("cli.cjs", import.meta.url);
      const thread = new Worker(program, { argv: [AS_THREAD], workerData: job, resourceLimits });
      const [results]: StoredResults[][] = await once(thread, "message");
      for (const [index, own] of results?.entries() ?? []) workspaces[index]?.reader.useStore(storeOf(own));
    });
    takeFiles(workspaces, job);
    await Promise.allSettled(answers);
  }
  // This also takes in what the threads have found, which a draft of fixes would not see otherwise.
  for (const file of files) check(workspaces, file, job);
}

export async function runAsThread(): Promise<void> {
  const { parentPort, workerData } = await import("node:worker_threads");
  const { options, against, isVersioned }: Job = workerData;
  const files = isVersioned ? versionedDisk : disk;
  const first = openWorkspace(files, options);
  const second =
    against && ("history" in against ? pastWorkspace(first, against.history) : openWorkspace(files, against.upgrade));
  takeFiles([first, second], workerData);
  parentPort?.postMessage([first, second].flatMap((each) => each?.reader.copyResultsTo(new Map()) ?? []));
}

function takeFiles(workspaces: Workspaces, job: Job): void {
  const next = (): string | undefined => job.files[Atomics.add(job.taken, 0, 1)];
  for (let file = next(); file; file = next()) check(workspaces, file, job);
}

function check([first, second]: Workspaces, file: string, { against }: Job): void {
  for (const workspace of [first, second]) attempt(() => workspace && checkFile(workspace, file));
  if (second && against && "upgrade" in against) attempt(() => shiftsIn({ pinned: first, target: second }, file));
}

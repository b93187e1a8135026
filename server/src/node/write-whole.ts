// Every write to the disk goes through here, so that a file is whole or untouched whatever stops the process.
import {
  closeSync,
  existsSync,
  fchmodSync,
  fchownSync,
  fstatSync,
  fsyncSync,
  ftruncateSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { getSystemErrorMap } from "node:util";
import { absolutePath, dirname } from "../base/absolute-path.ts";
import { unique } from "../base/collections.ts";
import { attempt, messageOf, UsageError } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import { disk } from "./disk.ts";

export interface FileWrite {
  readonly file: string;
  /** The text that the file has to hold still, right before it is replaced. Undefined if it must not exist. */
  readonly before: string | undefined;
  readonly after: string | Buffer;
  /** For a new file. One that is replaced keeps its own. */
  readonly mode?: number;
}

/** A file's new content, complete and on the same disk, under a temporary name. */
interface Staged extends FileWrite {
  readonly target: string;
  readonly temporary: string;
}

const TEMPORARY_NAME = /^\.task-lint-(\d+)-\d+\.tmp$/;
const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

/**
 * Writes files, and makes their folders. All are staged before the first takes its place, so a full disk changes none.
 * They take their places in the order given.
 * @throws UsageError
 */
export function writeWhole(writes: readonly FileWrite[]): void {
  const staged = writes.map((write, index): Staged => {
    const target = disk.realPath(write.file);
    return { ...write, target, temporary: temporaryIn(nearestExisting(dirname(target)), index) };
  });
  let done = 0;
  const forEach = (step: (write: Staged) => void): void => {
    for (const write of staged) {
      try {
        step(write);
      } catch (error) {
        if (error instanceof UsageError) throw error;
        const progress = `${done} of ${staged.length} files are done. Run the command again to finish.`;
        throw cannotWrite(write.file, error, done === 0 ? "Nothing was changed." : progress);
      }
    }
  };
  // Stopping at Ctrl-C would leave the temporary files behind, so a write that has begun is finished.
  const carryOn = (): void => {};
  for (const signal of STOP_SIGNALS) process.on(signal, carryOn);
  try {
    for (const folder of unique(staged.map(({ temporary }) => dirname(temporary)))) removeLeftovers(folder);
    forEach(stage);
    forEach((write) => {
      putInPlace(write);
      done++;
    });
  } finally {
    for (const { temporary } of staged) attempt(() => rmSync(temporary, { force: true }));
    for (const signal of STOP_SIGNALS) process.off(signal, carryOn);
  }
}

/** For a file that can be made again, such as a cache: whatever has its name is replaced, without waiting for the disk. */
export function writeDisposable(file: string, content: string | Buffer): void {
  const temporary = temporaryIn(dirname(file), 0);
  removeLeftovers(dirname(file));
  try {
    writeFileSync(temporary, content, { flag: "wx" });
    renameSync(temporary, file);
  } finally {
    rmSync(temporary, { force: true });
  }
}

/**
 * Adds all of a text to the end of a file, or none of it.
 * @throws UsageError
 */
export function appendWhole(file: string, text: string): void {
  try {
    withOpen(file, "a", (descriptor) => {
      const { size } = fstatSync(descriptor);
      try {
        writeFileSync(descriptor, text);
      } catch (error) {
        attempt(() => ftruncateSync(descriptor, size));
        throw error;
      }
    });
  } catch (error) {
    throw cannotWrite(file, error, "Nothing was added.");
  }
}

export function nearestExisting(path: string): string {
  return existsSync(path) || path === dirname(path) ? path : nearestExisting(dirname(path));
}

function stage({ target, temporary, after, mode: newMode }: Staged): void {
  const old = statSync(target, { throwIfNoEntry: false });
  const mode = old?.mode ?? newMode;
  withOpen(temporary, "wx", (descriptor) => {
    // Only root may give a file away, and some file systems have no modes.
    if (old) attempt(() => fchownSync(descriptor, old.uid, old.gid));
    if (mode !== undefined) attempt(() => fchmodSync(descriptor, mode));
    writeFileSync(descriptor, Buffer.from(after));
    fsyncSync(descriptor);
  });
}

function putInPlace({ file, before, after, target, temporary }: Staged): void {
  if (before === undefined) {
    if (lstatSync(file, { throwIfNoEntry: false })) throw new Error("it exists already");
    mkdirSync(dirname(target), { recursive: true });
    renameSync(temporary, target);
    return;
  }
  const { text } = disk.read(target, LIMITS.fileBytes);
  // Two names of one file may both be written.
  if (text === after) return;
  if (text !== before) throw new Error("it has changed meanwhile");
  if (statSync(target).nlink <= 1) renameSync(temporary, target);
  else {
    // A rename would cut the file off from its other hard links. The staged copy has shown that there is room.
    rmSync(temporary);
    overwrite(target, Buffer.from(after));
  }
}

/**
 * One write covers all of the old text, padded with line breaks that are cut off next, so the file never holds a mix of
 * two texts. If that write falls short, the part that it reached is put back, which needs no new room.
 */
function overwrite(file: string, after: Buffer): void {
  const before = readFileSync(file);
  const padded = Buffer.concat([after, Buffer.alloc(Math.max(0, before.length - after.length), "\n")]);
  withOpen(file, "r+", (descriptor) => {
    let written = 0;
    try {
      while (written < padded.length)
        written += writeSync(descriptor, padded, written, padded.length - written, written);
      ftruncateSync(descriptor, after.length);
      fsyncSync(descriptor);
    } catch (error) {
      try {
        writeFileSync(descriptor, before.subarray(0, written));
        ftruncateSync(descriptor, before.length);
      } catch {
        throw cannotWrite(file, error, "Its old text could not be put back either: restore it from version control.");
      }
      throw error;
    }
  });
}

function withOpen(file: string, flags: string, work: (descriptor: number) => void): void {
  const descriptor = openSync(file, flags);
  try {
    work(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

function temporaryIn(folder: string, index: number): string {
  return absolutePath(folder, `.task-lint-${process.pid}-${index}.tmp`);
}

/** Removes the temporary files of a process that was killed. In a container, that one may have had our own id. */
function removeLeftovers(folder: string): void {
  for (const { name } of disk.list(folder)) {
    const owner = Number(TEMPORARY_NAME.exec(name)?.[1]);
    const isLeftover = owner === process.pid || (owner > 0 && hasEnded(owner));
    if (isLeftover) attempt(() => rmSync(absolutePath(folder, name)));
  }
}

/** Signal 0 only asks. It fails with another code for a live process of another user. */
function hasEnded(processId: number): boolean {
  try {
    return !process.kill(processId, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}

function cannotWrite(file: string, error: unknown, outcome: string): UsageError {
  const [, cause = messageOf(error)] = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0) ?? [];
  return new UsageError(`${file} cannot be written: ${cause}. ${outcome}`);
}

// Asks git how the files on disk differ from a commit. Nothing is checked out, and nothing is written.

import { createHash } from "node:crypto";
import { existsSync, readFileSync, readlinkSync } from "node:fs";
import { absolutePath, prefixOf } from "../base/absolute-path.ts";
import { memoized } from "../base/collections.ts";
import { attempt, UsageError } from "../base/errors.ts";
import { quoted } from "../base/words.ts";
import { disk } from "./disk.ts";
import { git } from "./git.ts";
import type { History, OldFile } from "./past-disk.ts";

const MODES = { absent: "000000", link: "120000", submodule: "160000" };
const RAW_ENTRY = /:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]*)\0/g;
const LFS_POINTER = /^version https:\/\/git-lfs\.github\.com\/spec\/v1\noid sha256:([\da-f]{64})\n/;

/** Smaller files are read with one call of git, and larger ones only when they are needed. */
const SMALL_BYTES = 256 * 1024;

const FETCH_ALL = "Fetch the history: git fetch --unshallow, or fetch-depth: 0 in actions/checkout.";

/** The commit at which HEAD left `revision`. */
export function mergeBaseOf(repository: string, revision: string): string {
  const answer = (...args: string[]): string => {
    const { status, stdout } = git(repository, args);
    return status === 0 ? String(stdout).trim() : "";
  };
  const commitOf = (name: string): string => answer("rev-parse", "--verify", "--quiet", `${name}^{commit}`);
  const isShallow = String(ask(repository, ["rev-parse", "--is-shallow-repository"])).trim() === "true";
  if (!commitOf("HEAD")) throw new UsageError("The repository has no commit yet, so there is nothing to compare with.");
  // git would take a leading dash for an option, and a caret for "not".
  const commit = /^[^-^\0][^\0]*$/.test(revision) && commitOf(revision);
  if (!commit) {
    const remote = /^\w/.test(revision) && commitOf(`origin/${revision}`) && `Did you mean origin/${revision}?`;
    const advice = isShallow
      ? "The clone is shallow. Fetch it with its history, as fetch-depth: 0 does in actions/checkout."
      : "Name one commit, branch or tag, and fetch it first if it is not here yet.";
    throw new UsageError(`git knows no revision ${quoted(revision)}. ${remote || advice}`);
  }
  const base = answer("merge-base", commit, "HEAD");
  if (base) return base;
  const cause = isShallow ? `within this shallow clone. ${FETCH_ALL}` : "at all. Name a revision that HEAD grew from.";
  throw new UsageError(`${revision} and HEAD have no commit in common ${cause}`);
}

export function historyOf(repository: string, commit: string): History {
  const prefix = prefixOf(repository);
  const changed = new Map<string, OldFile | undefined>();
  const untracked = String(ask(repository, ["ls-files", "-z", "--others", "--exclude-standard"]));
  for (const path of untracked.split("\0")) if (path) changed.set(prefix + path.replace(/\/$/, ""), undefined);

  const diff = ["diff-index", "-z", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=dirty", commit, "--"];
  const raw = String(ask(repository, [...withoutFilters(repository), ...diff]));
  const suspects = [...raw.matchAll(RAW_ENTRY)].flatMap(([, mode = "", newMode, id = "", newId = "", name]) => {
    const path = prefix + name;
    if (mode === MODES.submodule && newMode === mode) return [];
    if (mode === MODES.absent || mode === MODES.submodule) {
      changed.set(path, undefined);
      return [];
    }
    // A sparse checkout does not have the file in either state.
    if (newMode === mode && mode !== MODES.link && !existsSync(path)) return [];
    // Where git gives no id it has not looked at the content: only the time may differ, or the file has left the index.
    const isUnread = /^0+$/.test(newId) && (newMode === mode || newMode === MODES.absent);
    const entry = { path, id, isLink: mode === MODES.link, isUnread };
    if (!isUnread || !hasId(contentOf(entry), id)) return entry;
    changed.delete(path);
    return [];
  });

  const blobs = blobsOf(
    repository,
    suspects.map(({ id }) => id),
  );
  for (const entry of suspects) {
    const { path, id, isLink, isUnread } = entry;
    const { size, bytes } = blobs.get(id) as Blob;
    if (isUnread && bytes && isCheckoutOf(contentOf(entry), bytes)) changed.delete(path);
    else changed.set(path, { repository, id, isLink, size, bytes, ...largeFileOf(repository, bytes) });
  }
  for (const { folder, id } of submodulesOf(repository, commit))
    for (const [path, file] of historyOf(folder, id).changed) changed.set(path, file);
  return { repository, changed };
}

/** Those that are checked out. */
function submodulesOf(repository: string, commit: string): { folder: string; id: string }[] {
  if (!existsSync(absolutePath(repository, ".gitmodules"))) return [];
  const tree = String(ask(repository, ["ls-tree", "-r", "-d", "-z", commit]));
  return [...tree.matchAll(/(?:^|\0)160000 commit (\w+)\t([^\0]+)/g)].flatMap(([, id = "", name]) => {
    const folder = prefixOf(repository) + name;
    if (!existsSync(`${folder}/.git`)) return [];
    if (git(folder, ["cat-file", "-e", id]).status === 0) return { folder, id };
    throw new UsageError(`The submodule ${folder} lacks its earlier commit ${id.slice(0, 7)}. ${FETCH_ALL}`);
  });
}

/** To compare a file that has only just been written, git would run the filter that the repository's config names. */
function withoutFilters(repository: string): string[] {
  const keys = String(git(repository, ["config", "-z", "--name-only", "--get-regexp", "^filter\\."]).stdout);
  return keys.split("\0").flatMap((key) => {
    if (/[=\uFFFD]/.test(key)) throw new UsageError(`git's ${quoted(key)} cannot be turned off. Rename that filter.`);
    return key ? ["-c", `${key}=`] : [];
  });
}

function contentOf({ path, isLink }: { path: string; isLink: boolean }): Buffer | undefined {
  if (isLink) return attempt(() => readlinkSync(path, "buffer"));
  return disk.kind(path) === "file" ? attempt(() => readFileSync(path)) : undefined;
}

function hasId(content: Buffer | undefined, id: string): boolean {
  const hashOf = (bytes: Buffer): string =>
    createHash(id.length === 40 ? "sha1" : "sha256")
      .update(`blob ${bytes.length}\0`)
      .update(bytes)
      .digest("hex");
  // A checkout may have given the file CRLF.
  const withLf = (bytes: Buffer): Buffer => Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1");
  return content !== undefined && (hashOf(content) === id || attempt(() => hashOf(withLf(content))) === id);
}

/** Whether a blob is Git LFS's pointer to this content. */
function isCheckoutOf(content: Buffer | undefined, blob: Buffer): boolean {
  const digest = LFS_POINTER.exec(blob.toString("latin1", 0, 200))?.[1];
  return !!digest && !!content && createHash("sha256").update(content).digest("hex") === digest;
}

/** Where Git LFS keeps the content that a pointer stands for, if it has it. */
function largeFileOf(repository: string, blob: Buffer | undefined): Pick<OldFile, "storedAt"> {
  const digest = LFS_POINTER.exec(blob?.toString("latin1", 0, 200) ?? "")?.[1];
  if (!digest) return {};
  const path = `${gitFolderOf(repository)}/lfs/objects/${digest.slice(0, 2)}/${digest.slice(2, 4)}/${digest}`;
  return existsSync(path) ? { storedAt: path } : {};
}

const gitFolderOf = memoized((repository: string) =>
  absolutePath(repository, String(ask(repository, ["rev-parse", "--git-common-dir"])).trim()),
);

interface Blob {
  readonly size: number;
  bytes?: Buffer;
}

function blobsOf(repository: string, ids: readonly string[]): Map<string, Blob> {
  const blobs = new Map<string, Blob>();
  if (ids.length === 0) return blobs;
  const sizes = String(git(repository, ["cat-file", "--batch-check"], `${ids.join("\n")}\n`).stdout);
  for (const [, id = "", size] of sizes.matchAll(/^(\w+) blob (\d+)$/gm)) blobs.set(id, { size: Number(size) });
  if (!ids.every((id) => blobs.has(id))) {
    throw new UsageError(
      "This partial clone lacks the earlier text of the changed files, and task-lint fetches nothing. A git diff against the revision fetches it.",
    );
  }
  const small = [...blobs].filter(([, { size }]) => size <= SMALL_BYTES);
  const output = ask(repository, ["cat-file", "--batch"], small.map(([id]) => `${id}\n`).join(""));
  let offset = 0;
  for (const [, blob] of small) {
    // Each has a line before it, and a line break after.
    const start = output.indexOf("\n", offset) + 1;
    blob.bytes = output.subarray(start, start + blob.size);
    offset = start + blob.size + 1;
  }
  return blobs;
}

function ask(repository: string, args: readonly string[], input?: string): Buffer {
  const { error, status, stdout, stderr } = git(repository, args, input);
  if (error) throw new UsageError(`Comparing with a revision takes git, which cannot be started: ${error.message}.`);
  if (status === 0) return stdout;
  throw new UsageError(`git cannot read ${repository}: ${String(stderr).trim().replace(/\s+/g, " ")}`);
}

import { type ClientCapabilities, type Connection, DidChangeWatchedFilesNotification } from "vscode-languageserver";
import { isWithin } from "../base/absolute-path.ts";
import type { EditorFiles } from "./editor-files.ts";
import type { Pacer } from "./pacer.ts";
import { pathsOf } from "./uris.ts";

const POLL_MS = 1000;
/** A large suite is polled less often, so that it takes under 1% of a core. */
const POLL_MS_PER_PATH = 2;

/** Decides when to look for changes on disk: when the editor says so, and on a timer where it does not watch. */
export class DiskWatcher {
  /** Settles when all the changes that were reported have been taken in. */
  settled: Promise<unknown> = Promise.resolve();
  private readonly watchedByEditor = new Set<string>();
  private isSweepQueued = false;

  constructor(
    private readonly files: EditorFiles,
    private readonly pacer: Pacer,
    private readonly onChange: () => void,
  ) {
    this.pollAfter(POLL_MS);
  }

  /** Asks the editor to report changes in its workspace folders, if it can. Those are then not polled. */
  async enlist(connection: Connection, { workspace }: ClientCapabilities, folders: readonly string[]): Promise<void> {
    connection.onDidChangeWatchedFiles(({ changes }) => this.notice(pathsOf(changes)));
    if (!workspace?.didChangeWatchedFiles?.dynamicRegistration) return;
    // A task may name a file of any kind.
    await connection.client.register(DidChangeWatchedFilesNotification.type, { watchers: [{ globPattern: "**/*" }] });
    for (const folder of folders) this.watchedByEditor.add(folder);
    if (!workspace.workspaceFolders) return;
    connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
      for (const folder of pathsOf(removed)) this.watchedByEditor.delete(folder);
      for (const folder of pathsOf(added)) this.watchedByEditor.add(folder);
    });
  }

  /** Looks at these paths now, and then at all the others, because one event may stand for many files. */
  notice(paths: readonly string[]): void {
    if (paths.filter((path) => this.files.refresh(path)).length > 0) this.onChange();
    if (this.isSweepQueued) return;
    this.isSweepQueued = true;
    this.settled = this.settled.then(() => {
      this.isSweepQueued = false;
      return this.sweep([...this.files.watchedPaths]);
    });
  }

  private pollAfter(delay: number): void {
    setTimeout(async () => {
      const paths = this.files.openPaths.length > 0 ? [...this.files.watchedPaths] : [];
      const folders = [...this.watchedByEditor];
      const unwatched = paths.filter((path) => !folders.some((folder) => isWithin(folder, path)));
      await this.sweep(unwatched);
      this.pollAfter(Math.max(POLL_MS, unwatched.length * POLL_MS_PER_PATH));
    }, delay).unref();
  }

  private async sweep(paths: readonly string[]): Promise<void> {
    let hasChanged = false;
    for (const path of paths) {
      await this.pacer.pause();
      if (this.files.refresh(path)) hasChanged = true;
    }
    if (hasChanged) this.onChange();
  }
}

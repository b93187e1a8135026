// Holds the latest check of each open file and of each suite, and sends the editor the diagnostics that have changed.

import type { Connection } from "vscode-languageserver";
import { dirname } from "../base/absolute-path.ts";
import { uniqueBy } from "../base/collections.ts";
import type { ClientAbilities } from "./client-abilities.ts";
import { toDiagnostic } from "./diagnostics.ts";
import type { EditorFiles } from "./editor-files.ts";
import { isFinding, type Mark } from "./marks.ts";
import type { FileCheck } from "./open-file-check.ts";
import { type FileStatus, STATE_NOTIFICATION, type State } from "./protocol.ts";
import type { SuiteCheck } from "./suite-check.ts";

interface OpenCheck {
  readonly check: FileCheck;
  /** Of the text that was checked. A long file's lags, and its marks must not be sent as those of the new text. */
  readonly version: number | undefined;
  /** The check was provisional, and that of the file's suite has come since. */
  isSuperseded?: boolean;
}

export class Publisher {
  private readonly open = new Map<string, OpenCheck>();
  private readonly suites = new Map<string, SuiteCheck>();
  /** By path. A file's URI may be spelled one way while it is open, and another when it is not. */
  private readonly sent = new Map<string, { readonly uri: string; readonly json: string }>();

  constructor(
    private readonly connection: Connection,
    private readonly files: EditorFiles,
    private readonly client: ClientAbilities,
  ) {}

  get suiteFolders(): string[] {
    return [...this.suites.keys()];
  }

  get ourOpenFiles(): string[] {
    return this.files.openPaths.filter((path) => this.statusOf(path).kind);
  }

  setFile(path: string, check: FileCheck): void {
    const before = this.open.get(path)?.check;
    if (check === before) return;
    this.open.set(path, { check, version: this.files.documentAt(path)?.version });
    this.publish([path, ...filesMarkedBy(check), ...filesMarkedBy(before)]);
  }

  setSuite(folder: string, check: SuiteCheck): void {
    const before = this.suites.get(folder);
    this.suites.set(folder, check);
    for (const [path, own] of this.open) if (check.files.has(path)) own.isSuperseded = own.check.isProvisional;
    this.publish(check === before ? this.open.keys() : [...this.sent.keys(), ...check.marks.keys()]);
  }

  /** Forgets the files that are no longer open, and the other suites. */
  keepOnly(suiteFolders: readonly string[]): void {
    const closed = [...this.open.keys()].filter((path) => !this.files.documentAt(path));
    const dropped = this.suiteFolders.filter((folder) => !suiteFolders.includes(folder));
    for (const path of closed) this.open.delete(path);
    for (const folder of dropped) this.suites.delete(folder);
    if (closed.length + dropped.length > 0) this.publish(this.sent.keys());
  }

  statusOf(path: string): FileStatus {
    const { kind, basis, problem } = this.open.get(path)?.check ?? {};
    const suite = kind === "config" ? this.suites.get(dirname(path)) : undefined;
    return { kind, basis: basis ?? suite?.basis, problem: problem ?? suite?.problem };
  }

  sendState(): void {
    if (!this.client.isExtension) return;
    const entries = [...this.open.keys()].map((path) => [this.files.uriOf(path), this.statusOf(path)]);
    this.connection.sendNotification(STATE_NOTIFICATION, { files: Object.fromEntries(entries) } satisfies State);
  }

  /** An open file shows its own check, unless that is superseded. A closed one shows no info. */
  marksIn(path: string): Mark[] {
    const own = this.open.get(path);
    const isHere = ({ file }: Mark): boolean => file === path;
    if (own && (own.check.kind || own.check.problem) && !(own.isSuperseded && this.isInSuite(path)))
      return own.check.marks.filter(isHere);
    const marks = [
      ...[...this.suites.values()].flatMap((suite) => suite.marks.get(path) ?? []),
      // A task that no suite has may have findings in its experiment, too.
      ...[...this.open].flatMap(([other, { check }]) => (this.isInSuite(other) ? [] : check.marks.filter(isHere))),
    ];
    return uniqueBy(own ? marks : marks.filter(({ severity }) => severity !== "info"), identityOf);
  }

  private isInSuite(path: string): boolean {
    return [...this.suites.values()].some(({ files }) => files.has(path));
  }

  private publish(paths: Iterable<string>): void {
    for (const path of new Set(paths)) {
      const diagnostics = this.marksIn(path).map((mark) => toDiagnostic(mark, this.files, this.client));
      const params = { uri: this.files.uriOf(path), version: this.open.get(path)?.version, diagnostics };
      const [json, before] = [JSON.stringify(params), this.sent.get(path)];
      const isShown = diagnostics.length > 0 || this.open.has(path);
      if (json === before?.json) continue;
      if (before && (!isShown || before.uri !== params.uri))
        this.connection.sendDiagnostics({ uri: before.uri, diagnostics: [] });
      if (isShown) {
        this.connection.sendDiagnostics(params);
        this.sent.set(path, { uri: params.uri, json });
      } else this.sent.delete(path);
    }
  }
}

function filesMarkedBy(check: FileCheck | undefined): string[] {
  return check?.marks.map(({ file }) => file) ?? [];
}

function identityOf(mark: Mark): string {
  return JSON.stringify([mark.start, mark.message, mark.severity, isFinding(mark) && mark.key]);
}

import type { Connection } from "vscode-languageserver";
import { groupBy, uniqueBy } from "../base/collections.ts";
import { toDiagnostic } from "./diagnostics.ts";
import type { EditorFiles } from "./editor-files.ts";
import { type FileCheck, isFinding, type Mark } from "./file-check.ts";
import type { Status } from "./protocol.ts";

/** Holds the check of each open file, and sends the editor the diagnostics that have changed. */
export class Publisher {
  /** Each with the version of the text that it is on. A long file's lags, and must not be sent again as the new one's. */
  private readonly checks = new Map<string, { readonly check: FileCheck; readonly version?: number }>();
  /** By URI: a file may be spelled one way while it is open, and another when it is not. */
  private sent = new Map<string, string>();

  constructor(
    private readonly connection: Connection,
    private readonly files: EditorFiles,
  ) {}

  /** Says whether the check is a new one. */
  set(path: string, check: FileCheck): boolean {
    const isNew = this.checks.get(path)?.check !== check;
    this.checks.set(path, { check, version: this.files.documentAt(path)?.version });
    return isNew;
  }

  statusOf(path: string): Status | undefined {
    return this.checks.get(path)?.check.status;
  }

  marksIn(path: string): Mark[] {
    return this.marksByFile().get(path) ?? [];
  }

  publish(): void {
    for (const path of this.checks.keys()) if (!this.files.documentAt(path)) this.checks.delete(path);
    const current = new Map(
      [...this.marksByFile()].map(([path, marks]) => {
        const uri = this.files.uriOf(path);
        const diagnostics = marks.map((mark) => toDiagnostic(mark, this.files));
        const { version } = this.checks.get(path) ?? this.files.documentAt(path) ?? {};
        const params = { uri, version, diagnostics };
        // A new status counts as a change, because the client asks for it whenever diagnostics arrive.
        return [uri, { params, json: JSON.stringify([params, this.statusOf(path)]) }];
      }),
    );
    for (const uri of this.sent.keys())
      if (!current.has(uri)) this.connection.sendDiagnostics({ uri, diagnostics: [] });
    for (const [uri, { params, json }] of current)
      if (this.sent.get(uri) !== json) this.connection.sendDiagnostics(params);
    this.sent = new Map([...current].map(([uri, { json }]) => [uri, json]));
  }

  /** A file that has its own check shows that. Another shows what the open files found in it, without repeats. */
  private marksByFile(): Map<string, Mark[]> {
    const shown = [...this.checks].flatMap(([path, { check }]) =>
      check.marks.filter(({ file }) => file === path || !this.statusOf(file)),
    );
    const byFile = new Map<string, Mark[]>([...this.checks.keys()].map((path) => [path, []]));
    for (const [file, marks] of groupBy(shown, ({ file }) => file)) byFile.set(file, uniqueBy(marks, identityOf));
    return byFile;
  }
}

function identityOf(mark: Mark): string {
  return JSON.stringify([mark.start, mark.message, mark.severity, isFinding(mark) && mark.key]);
}

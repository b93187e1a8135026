import type { Connection } from "vscode-languageserver";
import { groupBy, uniqueBy } from "../base/collections.ts";
import { toDiagnostic } from "./diagnostics.ts";
import type { EditorFiles } from "./editor-files.ts";
import type { Status } from "./protocol.ts";
import { isFinding, type Problem, type Report } from "./report.ts";

/** Holds the report on each open file, and sends the editor the diagnostics that have changed. */
export class Publisher {
  /** Each with the version of the text that it is on. A long file's lags, and must not be sent again as the new one's. */
  private readonly reports = new Map<string, { readonly report: Report; readonly version?: number }>();
  /** By URI: a file may be spelled one way while it is open, and another when it is not. */
  private sent = new Map<string, string>();

  constructor(
    private readonly connection: Connection,
    private readonly files: EditorFiles,
  ) {}

  /** Says whether the report is a new one. */
  set(path: string, report: Report): boolean {
    const isNew = this.reports.get(path)?.report !== report;
    this.reports.set(path, { report, version: this.files.documentAt(path)?.version });
    return isNew;
  }

  statusOf(path: string): Status | undefined {
    return this.reports.get(path)?.report.status;
  }

  problemsIn(path: string): Problem[] {
    return this.problemsByFile().get(path) ?? [];
  }

  publish(): void {
    for (const path of this.reports.keys()) if (!this.files.documentAt(path)) this.reports.delete(path);
    const current = new Map(
      [...this.problemsByFile()].map(([path, problems]) => {
        const uri = this.files.uriOf(path);
        const diagnostics = problems.map((problem) => toDiagnostic(problem, this.files));
        const { version } = this.reports.get(path) ?? this.files.documentAt(path) ?? {};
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

  /** A file that has its own report shows that. Another shows what the open files found in it, without repeats. */
  private problemsByFile(): Map<string, Problem[]> {
    const shown = [...this.reports].flatMap(([path, { report }]) =>
      report.problems.filter(({ file }) => file === path || !this.statusOf(file)),
    );
    const byFile = new Map<string, Problem[]>([...this.reports.keys()].map((path) => [path, []]));
    for (const [file, problems] of groupBy(shown, ({ file }) => file)) byFile.set(file, uniqueBy(problems, identityOf));
    return byFile;
  }
}

function identityOf(problem: Problem): string {
  return JSON.stringify([problem.start, problem.message, problem.severity, isFinding(problem) && problem.key]);
}

import type { Connection, WorkDoneProgressServerReporter } from "vscode-languageserver";

/** Work that is over sooner than this is not worth a flicker in the status bar. */
const UNSEEN_MS = 200;
const PERCENT_STEP = 5;

/** The editor's sign that a suite is being checked. It lasts through the restarts of that check. */
export class Progress {
  private reporter: Promise<WorkDoneProgressServerReporter | undefined> | undefined;
  private showsFrom = 0;
  private percent = 0;

  constructor(private readonly connection: Connection) {}

  begin(showsAtOnce: boolean): void {
    this.showsFrom = showsAtOnce ? 0 : performance.now() + UNSEEN_MS;
  }

  report(fraction: number): void {
    if (!this.reporter && performance.now() < this.showsFrom) return;
    this.reporter ??= this.open();
    const percent = Math.floor(100 * fraction);
    if (percent < this.percent + PERCENT_STEP) return;
    this.percent = percent;
    this.reporter.then((reporter) => reporter?.report(percent));
  }

  end(): void {
    this.reporter?.then((reporter) => reporter?.done());
    this.reporter = undefined;
    this.percent = 0;
  }

  private async open(): Promise<WorkDoneProgressServerReporter | undefined> {
    const reporter = await this.connection.window.createWorkDoneProgress().catch(() => undefined);
    reporter?.begin("task-lint", 0, "checking the suite");
    return reporter;
  }
}

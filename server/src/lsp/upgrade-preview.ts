import { execFile } from "node:child_process";
import { absolutePath, dirname } from "../base/absolute-path.ts";
import { UsageError } from "../base/errors.ts";
import { matchRelease } from "../base/release.ts";
import { quoted } from "../base/words.ts";
import type { LinkedText } from "../features/linked-text.ts";
import { disk } from "../node/disk.ts";

/** The first line of a finding in the command's report. */
const HEADING = /^\w+\[[\w-]+\] ((.+):(\d+):\d+)$/gm;

interface Preview {
  /** The folder of a suite, or a file that belongs to none. */
  readonly target: string;
  readonly release: string;
  readonly report: Promise<LinkedText>;
  revision: number;
  hasStarted: boolean;
}

/**
 * What `task-lint upgrade` prints for the files as they are saved. It takes two lints of the suite, so it runs as a
 * process of its own, one at a time, which holds up no typing and leaves no memory behind.
 */
export class UpgradePreview {
  private latest: Preview | undefined;

  /** The command runs again only if an argument differs. `revision` stands for the state of the disk. */
  of(target: string, release: string, revision: number): Promise<LinkedText> {
    if (!matchRelease(release)) throw new UsageError(`${quoted(release)} is no version of coder-eval.`);
    const { latest } = this;
    if (latest?.target === target && latest.release === release) {
      // A command that has yet to start will see this state too, so a series of saves costs two runs.
      if (!latest.hasStarted) latest.revision = revision;
      if (latest.revision === revision) return latest.report;
    }
    const report = Promise.allSettled([latest?.report]).then(() => {
      next.hasStarted = true;
      return runUpgrade(target, release);
    });
    const next: Preview = { target, release, revision, hasStarted: false, report };
    this.latest = next;
    return report;
  }
}

function runUpgrade(target: string, release: string): Promise<LinkedText> {
  const [folder, paths] = disk.kind(target) === "folder" ? [target, []] : [dirname(target), [target]];
  const args = [process.argv[1] as string, "upgrade", release, ...paths];
  const options = { cwd: folder, env: { ...process.env, NO_COLOR: "1" }, maxBuffer: Infinity, windowsHide: true };
  return new Promise((resolve, reject) => {
    execFile(process.execPath, args, options, (error, stdout, stderr) => {
      if (stdout === "") return reject(new UsageError(stderr.trim() || error?.message));
      const text = `task-lint upgrade ${release}, on the files as they are saved. Nothing is changed.\n\n${stderr}${stdout}`;
      const links = [...text.matchAll(HEADING)].map(({ 0: heading, 1: place = "", 2: file = "", 3: line, index }) => {
        const end = index + heading.length;
        return { start: end - place.length, end, file: absolutePath(folder, file), line: Number(line) };
      });
      resolve({ text, links });
    });
  });
}

import { execFile } from "node:child_process";
import { absolutePath } from "../base/absolute-path.ts";
import { UsageError } from "../base/errors.ts";
import { matchRelease } from "../base/release.ts";
import { quoted } from "../base/words.ts";
import type { LinkedText } from "../features/linked-text.ts";

/** The first line of a finding in the command's report. */
const HEADING = /^\w+\[[\w-]+\] ((.+):(\d+):\d+)$/gm;

/**
 * What `task-lint upgrade` prints for the files as they are saved. It takes two lints of the suite, so it runs as a
 * process of its own, which holds up no typing and leaves no memory behind.
 */
export class UpgradePreview {
  private latest: { readonly key: string; readonly report: Promise<LinkedText> } | undefined;

  /** The command runs again only if an argument differs. `revision` stands for the state of the disk. */
  of(folder: string, release: string, revision: number): Promise<LinkedText> {
    if (!matchRelease(release)) throw new UsageError(`${quoted(release)} is no version of coder-eval.`);
    const key = JSON.stringify([folder, release, revision]);
    if (key === this.latest?.key) return this.latest.report;
    // One at a time, or a series of saves would start a process for each.
    const earlier = Promise.allSettled([this.latest?.report]);
    this.latest = { key, report: earlier.then(() => runUpgrade(folder, release)) };
    return this.latest.report;
  }
}

function runUpgrade(folder: string, release: string): Promise<LinkedText> {
  const args = [process.argv[1] as string, "upgrade", release];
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

// Why a file is not checked.

/** Each completes the sentence "This file is left out, because it is ...". */
export const REASONS = {
  foreign: "not a task or experiment",
  irregular: "a broken link, or not a regular file",
  placeholder: "a template whose id is a placeholder",
  excluded: "excluded by the config",
  notIncluded: "outside the config's include",
  nestedSuite: "the config of another suite, outside include",
  notSelected: "not selected by --run, --tags or --exclude-tags",
  gitIgnored: "ignored by git",
  otherCheckout: "in another git checkout",
  packages: "among installed packages",
  samples: "in a folder of templates or fixtures",
  finishedRun: "part of a finished run",
  staged: "staged by a task, as a starting file or a reference",
} as const;

export type Reason = (typeof REASONS)[keyof typeof REASONS];

export interface LeftOut {
  readonly file: string;
  readonly reason: Reason;
}

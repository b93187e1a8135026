import { basename } from "pathe";
import { query } from "../../base/query.ts";
import { readSource, Source } from "../../framework/origin.ts";
import { defineRule } from "../rule.ts";

const releaseFileSource = query("release file source", ({ reader }, file: string) =>
  readSource(reader, file, "config"),
);

export const staleReleaseFile = defineRule({
  id: "stale-release-file",
  severity: "warning",
  isLoadRule: true,
  summary: "task-lint-release.json was learned from another release than the pinned one.",
  docs: {
    why: "Its fields are not used, and of its plugins' harnesses only the names are. Install the pinned release, and run `task-lint learn` again.",
    bad: `
      # file: .coder-eval-version
      0.12.16
      # file: task-lint-release.json
      { "version": 1, "coder-eval": "0.12.15", "base": "0.12.15", "plugins": [], "fields": {} }`,
    good: `
      # file: .coder-eval-version
      0.12.16
      # file: task-lint-release.json
      { "version": 1, "coder-eval": "0.12.16", "base": "0.12.16", "plugins": [], "fields": {} }`,
    flags: { release: undefined },
  },
  on: {
    file({ pin: { releaseFile, file, version } }, context) {
      if (!releaseFile || releaseFile.applies || file === undefined) return;
      const source = releaseFileSource(context, releaseFile.path);
      if (!(source instanceof Source)) return;
      context.report({
        at: source.root.child("coder-eval"),
        message: `These fields are those of coder-eval ${releaseFile.version}, and ${basename(file)} pins ${version}, so they are not used. Run task-lint learn with the pinned release installed.`,
      });
    },
  },
});

import { groupBy, uniqueBy } from "../../base/collections.ts";
import { countOf } from "../../base/words.ts";
import { showPath } from "../../framework/commands.ts";
import type { Absence } from "../../framework/container.ts";
import { isOnPythonPath } from "../../framework/losses.ts";
import { type LostPath, lostPathsOf } from "../inputs/losses.ts";
import { defineRule } from "../rule.ts";
import { containerFixes, isForJudge, withCaution } from "./container-fix.ts";

const MOUNT_IT = "Name the task's own files through $TASK_DIR, and mount just the others that it needs";
const OR_MOUNT_IT = ", or name it through a variable and mount it";

const CAUSES: Partial<Record<Absence, readonly [cause: string, advice: string]>> = {
  "not-mounted": ["no mount supplies it", MOUNT_IT],
  "plugin-moved": ["a plugin is no longer mounted at its host path", MOUNT_IT],
  masked: ["all of a plugin but its skills is hidden", MOUNT_IT],
  "lone-copy": ["only a lone copy of the folder is there", `Move it into that folder${OR_MOUNT_IT}`],
  link: ["the copy of the folder leaves out links", `Put the file itself there${OR_MOUNT_IT}`],
};

export const pathNotInContainer = defineRule({
  id: "path-not-in-container",
  severity: "error",
  summary: "Under docker, a command names a host path that no mount supplies.",
  docs: {
    why: "A container has the task's folder, the template folders and what `extra_mounts` lists. From 0.11.0 the task's folder is a lone copy without its links, so `$TASK_DIR/..` is gone. A plugin's folder is mounted whole up to 0.12.7; in 0.12.8 all but its skills is hidden, and from 0.12.9 it is no longer at its host path. The task still loads, and then its hook or criterion fails.\n\nThe rule checks hooks, `run_command` and a judge's `files`, for paths under `$TASK_DIR` or under a variable that task-lint.yaml declares, also as `os.path.join(os.environ[...], ...)` in inline Python. `PYTHONPATH=$TASK_DIR/..` is a warning, since the modules may be found elsewhere. It is silent where a mount may supply the path.",
    bad: `
      sandbox: { driver: docker, docker: { env_passthrough_extra: [ROOT] } }
      agent: { plugins: [{ type: local, path: $ROOT }] }
      pre_run: [{ command: python3 $ROOT/scripts/seed.py }]
      # file: scripts/seed.py
      # file: task-lint.yaml
      variables: { ROOT: . }`,
    good: `
      sandbox:
        driver: docker
        docker: { env_passthrough_extra: [ROOT], extra_mounts: ["$ROOT/scripts/seed.py:$ROOT/scripts/seed.py:ro"] }
      agent: { plugins: [{ type: local, path: $ROOT }] }
      pre_run: [{ command: python3 $ROOT/scripts/seed.py }]
      # file: scripts/seed.py
      # file: task-lint.yaml
      variables: { ROOT: . }`,
    fix: "Names a check's own files through `$TASK_DIR`, and mounts the other files that the task's commands need, one by one and read-only. Unsafe, since the agent can read whatever is mounted. No fix mounts a task file or a reference. [Upgrading](../upgrade.md#containers) has the details.",
  },
  inBrief: () => ({
    fact: "a command names a path that its container lacks",
    advice: "Use $TASK_DIR for the task's own files, and mount the others.",
  }),
  on: {
    file(subject, { report, release }) {
      const causeOf = ({ path, absence }: LostPath): string => `${path.at.origin.source.path} ${absence}`;
      for (const alike of groupBy(lostPathsOf(subject), causeOf).values()) {
        const [{ path, layout, absence }] = alike;
        const others = uniqueBy(alike, (lost) => showPath(lost.path)).slice(1);
        const more = others.length > 0 ? ` and ${countOf(others.length, "more path")} of this file are` : " is";
        const mounts = layout.plan.config.get("sandbox").get("docker").get("extra_mounts");
        // The modules that are imported may be found elsewhere.
        const mayWork = alike.every((lost) => /^\/\.\.\/?$/.test(lost.path.rest) && isOnPythonPath(lost.path));
        const [cause, advice = ""] = CAUSES[absence] ?? [];
        const fixes = containerFixes(subject, path.at);
        report({
          at: path.at,
          within: path.span,
          severity: mayWork ? "warning" : "error",
          message: `${showPath(path)}${more} not in the container (coder-eval ${release}): ${cause}.`,
          advice: `${isForJudge(path) ? advice.replace(OR_MOUNT_IT, "") : withCaution(advice, fixes)}.`,
          assumes: absence === "lone-copy" || absence === "link" ? [] : [{ that: "no experiment helps" }],
          related: [
            ...(mounts.isSet ? [{ at: mounts, message: "the mounts of this run" }] : []),
            ...others.map((other) => ({ at: other.path.at, message: `also names ${showPath(other.path)}` })),
          ],
          fixes,
        });
      }
    },
  },
});

// What a table needs to know of the workspace around its task.
import { relative } from "pathe";
import { cached } from "../../base/collections.ts";
import { pathOfFeature } from "../../framework/matrix/features.ts";
import type { Feature } from "../../framework/matrix/matrix.ts";
import { suiteRootOf } from "../../project/governing.ts";
import { isRealFile } from "../../project/location.ts";
import { experimentFor } from "../../project/shared-layers.ts";
import type { Subject } from "../../project/subject.ts";
import { undeclaredExperimentsAround } from "../../project/undeclared-experiments.ts";
import type { Workspace } from "../../project/workspace.ts";

export interface Viewpoint {
  /** A file's path from the working folder. */
  readonly shown: (file: string) => string;
  /** Whether no run is declared, and every experiment that the task may run under replaces the packaged value. */
  isAlwaysReplaced(feature: Feature, subject: Subject): boolean;
}

export function viewpointOf(workspace: Workspace): Viewpoint {
  const names = new Map<string, string>();
  const replaced = new Map<string, boolean>();
  return {
    shown: (file) =>
      cached(names, file, () => (isRealFile(file) ? relative(workspace.options.cwd, file) || "." : file)),
    isAlwaysReplaced(feature, { role, project, source, framework }) {
      if (role !== "task" || project.config.get("runs").items().length > 0) return false;
      return cached(replaced, `${feature} ${framework.id} ${suiteRootOf(workspace, source.path)}`, () => {
        const path = pathOfFeature(feature);
        const experiments = undeclaredExperimentsAround(workspace, source.path);
        const replacesIt = (file: string): boolean => {
          const { view } = experimentFor(workspace, file, framework.id);
          const variants = view.get("variants").items();
          return view.get("defaults").at(path).isWritten || variants.every((variant) => variant.at(path).isWritten);
        };
        return experiments.length > 0 && experiments.every(replacesIt);
      });
    },
  };
}

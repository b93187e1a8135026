// The texts that an editor shows beside a file: what `resolve`, `parity`, `upgrade` and `explain` print.

import { basename, relative } from "pathe";
import { type Connection, LSPErrorCodes, ResponseError } from "vscode-languageserver";
import { UsageError } from "../base/errors.ts";
import { rulePage } from "../features/editor/rule-ids.ts";
import type { LinkedText } from "../features/linked-text.ts";
import { parity } from "../features/parity/parity.ts";
import { renderParity } from "../features/parity/render.ts";
import { resolveExperiment, resolveTask } from "../features/resolve.ts";
import { renderResolution } from "../features/resolve-text.ts";
import type { Source } from "../framework/origin.ts";
import { isYamlFile } from "../project/files/suite-files.ts";
import { openFile, subjectOf } from "../project/subject.ts";
import type { Workspace } from "../project/workspace.ts";
import type { DiskWatcher } from "./disk-watcher.ts";
import type { EditorFiles } from "./editor-files.ts";
import {
  EXPLAIN_REQUEST,
  PARITY_REQUEST,
  RESOLVE_REQUEST,
  UPGRADE_REQUEST,
  type View,
  type ViewParams,
} from "./protocol.ts";
import { suiteFolderOf } from "./suite-folders.ts";
import { UpgradePreview } from "./upgrade-preview.ts";
import { pathOf } from "./uris.ts";

type Render = (path: string, topic: string) => LinkedText | Promise<LinkedText>;

export function serveViews(connection: Connection, files: EditorFiles, watcher: DiskWatcher): void {
  const upgrade = new UpgradePreview();
  const serve = (method: string, render: Render): void => {
    connection.onRequest(method, async (params: ViewParams): Promise<View | string> => {
      try {
        const path = pathOf(params.textDocument.uri);
        if (!path) throw new UsageError("Save this as a file first.");
        await watcher.settled;
        const { text, links } = await render(path, params.topic ?? "");
        if (!params.withLinks) return text;
        return { text, links: links.map(({ file, ...link }) => ({ ...link, uri: files.uriOf(file) })) };
      } catch (error) {
        throw error instanceof UsageError ? new ResponseError(LSPErrorCodes.RequestFailed, error.message) : error;
      }
    });
  };
  serve(RESOLVE_REQUEST, (path) => resolved(files.workspace, path));
  serve(PARITY_REQUEST, (path) => ({
    text: renderParity(parity(files.workspace, ourFile(files.workspace, path).path)),
    links: [],
  }));
  serve(UPGRADE_REQUEST, (path, release) =>
    upgrade.of(suiteFolderOf(files.workspace, path) ?? path, release, watcher.revision),
  );
  serve(EXPLAIN_REQUEST, (path, rule) => {
    const text = rulePage(files.workspace, path, rule);
    if (text === undefined) throw new UsageError(`There is no rule ${rule}.`);
    return { text, links: [] };
  });
}

function resolved(workspace: Workspace, path: string): LinkedText {
  const source = ourFile(workspace, path);
  const subject = source.kind === "experiment" ? subjectOf(workspace, source) : undefined;
  const resolution =
    subject?.role === "experiment" ? resolveExperiment(subject) : resolveTask(workspace, path, { maxRows: 1 });
  return renderResolution(resolution, (file) => relative(workspace.options.cwd, file));
}

function ourFile(workspace: Workspace, path: string): Source {
  const source = isYamlFile(path) ? openFile(workspace, path) : undefined;
  if (!source) throw new UsageError(`${basename(path)} is not a task or an experiment.`);
  return source;
}

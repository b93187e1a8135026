import { expect, test } from "vitest";
import { formatKeyPath } from "../../server/src/base/key-path.ts";
import { complete } from "../../server/src/features/editor/complete.ts";
import { editorFile } from "../../server/src/features/editor/file.ts";
import { hover } from "../../server/src/features/editor/hover.ts";
import { parity } from "../../server/src/features/parity/parity.ts";
import { renderParity } from "../../server/src/features/parity/render.ts";
import { openWorkspace } from "../../server/src/lint/lint.ts";
import { disk, hereWith } from "../../server/src/node/disk.ts";
import { yamlFilesIn } from "../../server/src/project/files/suite-files.ts";
import { subjectOf } from "../../server/src/project/subject.ts";
import { corpus } from "../support/suites.ts";

const open = () => openWorkspace(disk, hereWith({}, corpus()));

/** The written keys that validation took for fields. It finds them by a walk of its own. */
function* fieldsIn(setting) {
  for (const item of setting.items()) yield* fieldsIn(item);
  for (const [key, child] of setting.children ?? []) {
    if (setting.fieldOf(key) && child.origin.key === key && child.origin.keyNode) yield child.origin;
    yield* fieldsIn(child);
  }
}

test("each key of real files has a hover, and is offered where it stands", () => {
  const workspace = open();
  const missed = [];
  let keys = 0;
  for (const path of yamlFilesIn(workspace, corpus()).filter((_, index) => index % 10 === 0)) {
    const { source } = editorFile(workspace, path);
    const subject = subjectOf(workspace, source);
    for (const origin of fieldsIn((subject.task ?? subject.experiment).written)) {
      const offset = origin.keyNode.start + 1;
      const isOffered = complete(workspace, path, offset).some(({ label }) => label === origin.key);
      if (!isOffered || !hover(workspace, path, offset)) missed.push(`${path} ${formatKeyPath(origin.path)}`);
      keys++;
    }
  }
  expect(missed).toEqual([]);
  expect(keys).toBeGreaterThan(2000);
});

test("the parity of the whole corpus is short enough to read", () => {
  const report = parity(open(), ".");
  expect(report.comparable.length + report.notComparable.length + report.notCompared.length).toBe(873);
  expect(renderParity(report).split("\n").length).toBeLessThan(80);
});

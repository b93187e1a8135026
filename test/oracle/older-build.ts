// task-lint as it would be had it last been taught an earlier release, so that real later ones are new to it.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { build } from "esbuild";
import { expect } from "vitest";
import { RELEASES } from "../../server/src/base/release.ts";
import { BUILD_OPTIONS } from "../../tools/bundle.mjs";
import { REPOSITORY } from "../support/command.ts";

/** Builds the command and the library into a folder. */
export async function olderBuild(newest, folder) {
  const known = JSON.stringify(RELEASES.slice(0, RELEASES.indexOf(newest) + 1));
  const isKnown = `((range) => !range?.since || ${known}.includes(range.since))`;
  const asItWas = `((era) => ${known}.slice(0, -1).includes(era.until) ? era : { ...era, until: undefined })`;
  const cuts = {
    "base/release.ts": [
      [/RELEASES = \[.*?\]/s, `RELEASES = ${known}`],
      // Validators and rows of the matrix name later releases too.
      ["Object.fromEntries(RELEASES", `Object.fromEntries(${JSON.stringify(RELEASES)}`],
    ],
    // Later fields and types are gone altogether, so that nothing of their descriptions can help.
    "framework/schema/describe.ts": [
      [
        '"model", name, fields,',
        `"model", name, fields: Object.fromEntries(Object.entries(fields)
          .map(([key, eras]) => [key, [eras].flat().filter(${isKnown}).map(${asItWas})])
          .filter(([, eras]) => eras.length > 0)),`,
      ],
      ["Object.entries(models)", `Object.entries(models).filter(([, { range }]) => ${isKnown}(range))`],
    ],
  };
  const cutBack = {
    name: "cut back",
    setup({ onLoad }) {
      for (const [file, edits] of Object.entries(cuts)) {
        onLoad({ filter: new RegExp(`/src/${file}$`) }, ({ path }) => ({
          loader: "ts",
          contents: edits.reduce(replaced, readFileSync(path, "utf8")),
        }));
      }
    },
  };
  const outputs = { library: join(folder, "library.cjs"), cli: join(folder, "cli.mjs") };
  const common = { ...BUILD_OPTIONS, absWorkingDir: REPOSITORY, plugins: [cutBack] };
  await build({ ...common, entryPoints: ["server/src/node/index.ts"], outfile: outputs.library });
  await build({
    ...common,
    entryPoints: ["server/src/cli/start.ts"],
    outfile: outputs.cli,
    format: "esm",
    banner: { js: 'import { createRequire as from_ } from "node:module"; const require = from_(import.meta.url);' },
  });
  return { ...createRequire(import.meta.url)(outputs.library), cli: outputs.cli };
}

function replaced(text, [from, to]) {
  expect(text).toMatch(from);
  return text.replace(from, () => to);
}

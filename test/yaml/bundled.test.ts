import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { build } from "esbuild";
import fc from "fast-check";
import { expect, test } from "vitest";
import { dedent } from "../../server/src/base/text.ts";
import { RULES } from "../../server/src/rules/registry.ts";
import { parseYaml } from "../../server/src/yaml/parse.ts";
import { BUNDLING } from "../../tools/bundle.mjs";
import { temporaryFolder } from "../support/command.ts";
import { damaged } from "../support/damage.ts";

const RARE_FORMS = `%YAML 1.1
---
? explicit
: &anchor !!str tagged
flow: [a, {b: c}, [d: e], -, "two
lines", *anchor
]
kept: |+2
    text

folded: >-
  one
  two
plain: one
  two # comment
...
`;

test("the bundled parser, which has no generators, reads as the source does", async () => {
  const outfile = join(temporaryFolder(), "parse.cjs");
  await build({ ...BUNDLING, entryPoints: ["server/src/yaml/parse.ts"], outfile });
  expect(readFileSync(outfile, "utf8")).not.toMatch(/\byield\*/);
  const bundled = createRequire(import.meta.url)(outfile);
  const texts = [...RULES.map(({ docs }) => dedent(docs.bad)), ...Array(RULES.length).fill(RARE_FORMS)];
  expect(bundled.parseYaml(RARE_FORMS).problems).toEqual([]);
  fc.assert(
    fc.property(damaged(texts), (text) => {
      expect(bundled.parseYaml(text)).toEqual(parseYaml(text));
    }),
    { seed: 1, numRuns: 2000 },
  );
});

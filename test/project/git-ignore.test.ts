import fc from "fast-check";
import ignore from "ignore";
import { expect, test } from "vitest";
import { OverlayReader } from "../../server/src/base/overlay-reader.ts";
import { IgnoreFile } from "../../server/src/project/git-ignore.ts";

const joined = (parts, maxLength) =>
  fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength }).map((chosen) => chosen.join(""));
const line = joined([..."ab.é \t///**?[]\\!!#", "ab", "**", "[ab]", "[!a]", "[a/]"], 5);
const name = joined(["a", "b", "ab", ".b", "é", " ", "#", "!", "[", "]"], 2);

test("the lines that are tried on an entry say what all lines would", () => {
  let matches = 0;
  const paths = fc.array(fc.tuple(fc.array(name, { minLength: 1, maxLength: 3 }), fc.boolean()), { minLength: 10 });
  fc.assert(
    fc.property(fc.array(line, { maxLength: 4 }), paths, (lines, entries) => {
      const file = new IgnoreFile(new OverlayReader().set("/r/.gitignore", lines.join("\r\n")), "/r");
      const all = ignore().add(lines);
      for (const [names, isFolder] of entries) {
        if (names.length > 1 && all.ignores(`${names.slice(0, -1).join("/")}/`)) continue;
        const path = `${names.join("/")}${isFolder ? "/" : ""}`;
        const { ignored, unignored } = all.test(path);
        if (ignored || unignored) matches++;
        expect(file.ignores(`/r/${path}`, names.at(-1)), path).toBe(ignored || unignored ? ignored : undefined);
      }
    }),
    { seed: 1, numRuns: 2000 },
  );
  expect(matches).toBeGreaterThan(500);
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { OverlayReader } from "../../server/src/base/overlay-reader.ts";
import { RecordingReader } from "../../server/src/base/recording-reader.ts";

function setUp(files = {}) {
  const disk = new OverlayReader();
  for (const [path, text] of Object.entries(files)) disk.set(path, text);
  const reader = new RecordingReader(disk);
  const computed = [];
  const remember = (key, compute) =>
    reader.remember(key, () => {
      computed.push(key);
      return compute();
    });
  return { disk, reader, computed, remember, text: (path) => reader.read(path, 100).text };
}

test("an edit forgets what read the file, directly or not, and nothing else", () => {
  const { disk, reader, computed, remember, text } = setUp({ "/s/a": "1", "/s/b": "2" });
  const both = () => remember("both", () => remember("a", () => text("/s/a")) + remember("b", () => text("/s/b")));
  expect([both(), both()]).toEqual(["12", "12"]);
  disk.set("/s/a", "3");
  reader.forget("/s/a", "content");
  expect(both()).toBe("32");
  expect(computed).toEqual(["both", "a", "b", "both", "a"]);
});

test("a new file forgets the listings that it changes, and keeps the others", () => {
  const { disk, reader, computed, remember } = setUp({ "/s/t/a": "" });
  const counts = () => ["/s", "/s/t"].map((folder) => remember(folder, () => reader.list(folder).length));
  counts();
  disk.set("/s/t/u/b", "");
  reader.forget("/s/t/u/b", "existence");
  expect(counts()).toEqual([1, 2]);
  expect(computed).toEqual(["/s", "/s/t", "/s/t"]);
});

test("a failure, and a result that caught it, last until its cause changes", () => {
  const { disk, reader, computed, remember, text } = setUp({ "/a": "{" });
  const parse = () => remember("parse", () => JSON.parse(text("/a")));
  const lenient = () =>
    remember("lenient", () => {
      try {
        return parse();
      } catch {
        return "broken";
      }
    });
  expect(lenient()).toBe("broken");
  expect(parse).toThrow(SyntaxError);
  expect(computed).toEqual(["lenient", "parse"]);
  disk.set("/a", "1");
  reader.forget("/a", "content");
  expect(lenient()).toBe(1);
});

test("after any changes, remembered answers equal new ones", () => {
  const paths = ["/a", "/d/a", "/d/b", "/d/e/a", "/f/g/a"];
  const survey = (reader, path) =>
    reader.remember(`survey ${path}`, () =>
      reader.kind(path) === "folder"
        ? reader.list(path).map(({ name }) => [name, survey(reader, `${path.replace(/\/$/, "")}/${name}`)])
        : reader.read(path, 100).text,
    );
  const change = fc.tuple(fc.constantFrom(...paths), fc.constantFrom("1", "2", undefined));
  fc.assert(
    fc.property(fc.array(change), (changes) => {
      const { disk, reader } = setUp();
      for (const [path, text] of changes) {
        const isEdit = text !== undefined && disk.kind(path) === "file";
        disk.set(path, text);
        reader.forget(path, isEdit ? "content" : "existence");
        for (const start of ["/", ...paths])
          expect(survey(reader, start)).toEqual(survey(new RecordingReader(disk), start));
      }
    }),
    { seed: 1 },
  );
});

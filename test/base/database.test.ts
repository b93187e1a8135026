import fc from "fast-check";
import { expect, test } from "vitest";
import { Database, storeOf } from "../../server/src/base/database.ts";
import { query } from "../../server/src/base/query.ts";
import { memoryDisk } from "../support/memory.ts";

/** A query that notes each of its runs in the host's `computed`. */
const noted = (name, compute, options) =>
  query(
    `test ${name}`,
    (host, ...args) => {
      host.computed.push([name, ...args].join(" "));
      return compute(host, ...args);
    },
    options,
  );

const text = noted("text", ({ reader }, path) => reader.read(path, 100).text);
const length = noted("length", (host, path) => text(host, path)?.length, { fingerprint: String });
const total = noted("total", (host) => length(host, "/s/a") + length(host, "/s/b"), { isStored: true });

function setUp(files = {}, disk = memoryDisk()) {
  for (const [path, content] of Object.entries(files)) disk.set(path, content);
  const host = { reader: new Database(disk), computed: [] };
  const change = (path, content) => {
    const isEdit = content !== undefined && disk.kind(path) === "file";
    disk.set(path, content);
    host.reader.invalidate(path, isEdit ? "content" : "existence");
    host.computed.length = 0;
  };
  return { disk, host, change };
}

test("an edit redoes what read the file, directly or not, and nothing else", () => {
  const { host, change } = setUp({ "/s/a": "1", "/s/b": "2" });
  expect([total(host), total(host)]).toEqual([2, 2]);
  change("/s/a", "123");
  expect(total(host)).toBe(4);
  expect(host.computed).toEqual(["length /s/a", "text /s/a", "total"]);
});

test("a change stops at a result whose fingerprint stays the same", () => {
  const { host, change } = setUp({ "/s/a": "1", "/s/b": "2" });
  total(host);
  change("/s/a", "3");
  expect(total(host)).toBe(2);
  expect(host.computed).toEqual(["length /s/a", "text /s/a"]);
});

test("a new file redoes what rests on the listings that it changes, and keeps the rest", () => {
  const count = noted("count", ({ reader }, folder) => reader.list(folder).length);
  const { host, change } = setUp({ "/s/t/a": "" });
  const counts = () => ["/s", "/s/t"].map((folder) => count(host, folder));
  counts();
  change("/s/t/u/b", "");
  expect(counts()).toEqual([1, 2]);
  expect(host.computed).toEqual(["count /s/t"]);
});

test("a failure, and a result that caught it, last until its cause changes", () => {
  const parse = noted("parse", ({ reader }) => JSON.parse(reader.read("/a", 100).text), { fingerprint: String });
  const lenient = noted("lenient", (host) => {
    try {
      return parse(host);
    } catch (error) {
      return error.name;
    }
  });
  const { host, change } = setUp({ "/a": "{" });
  expect(lenient(host)).toBe("SyntaxError");
  expect(() => parse(host)).toThrow(SyntaxError);
  expect(host.computed).toEqual(["lenient", "parse"]);
  change("/a", "1");
  expect(lenient(host)).toBe(1);
});

test("a stored result serves another database while its facts hold, and then follows that one's changes", () => {
  const first = setUp({ "/s/a": "1", "/s/b": "2" }).host;
  total(first);
  const store = storeOf(structuredClone(first.reader.copyResultsTo(new Map())));
  const [same, other] = ["3", "33"].map((content) => setUp({ "/s/a": content, "/s/b": "2" }));
  for (const { host } of [same, other]) host.reader.useStore(store);
  expect([total.isAtHand(same.host), total.isAtHand(other.host)]).toEqual([true, false]);
  expect([total(same.host), total(other.host)]).toEqual([2, 3]);
  expect(same.host.computed).not.toContain("total");
  same.change("/s/b", "222");
  expect(total(same.host)).toBe(4);
});

test("after any changes, remembered answers equal new ones", () => {
  const paths = ["/a", "/d/a", "/d/b", "/d/e/a", "/f/g/a"];
  const contentOf = (host, path) =>
    host.reader.kind(path) === "folder"
      ? host.reader
          .list(path)
          .map(({ name }) => [name, (name < "e" ? plain : printed)(host, `${path.replace(/\/$/, "")}/${name}`)])
      : length(host, path);
  const plain = noted("plain", contentOf);
  const printed = noted("printed", contentOf, { fingerprint: (value) => String(JSON.stringify(value)) });
  const step = fc.tuple(
    fc.constantFrom(...paths),
    fc.constantFrom("1", "2", "33", undefined),
    fc.subarray(["/", "/d", ...paths]),
  );
  fc.assert(
    fc.property(fc.array(step, { size: "medium" }), (steps) => {
      const { disk, host, change } = setUp();
      for (const [path, content, asked] of steps) {
        change(path, content);
        for (const start of asked) expect(plain(host, start)).toEqual(plain(setUp({}, disk).host, start));
      }
    }),
    { seed: 1 },
  );
});

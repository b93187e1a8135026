import { createHash } from "node:crypto";
import { chmodSync, existsSync, mkdirSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { openWorkspace } from "../../server/src/lint/lint.ts";
import { disk } from "../../server/src/node/disk.ts";
import { historyOf, mergeBaseOf } from "../../server/src/node/git-history.ts";
import { pastWorkspace } from "../../server/src/node/past-disk.ts";
import { temporaryFolder } from "../support/command.ts";
import { commitAll, edit, git, temporaryRepository } from "../support/git.ts";

const historySince = (folder, revision = "HEAD") => historyOf(folder, mergeBaseOf(folder, revision));
const changedIn = (folder, revision) =>
  [...historySince(folder, revision).changed.keys()].map((path) => path.slice(folder.length + 1)).sort();
const pastOf = (folder, revision) =>
  pastWorkspace(openWorkspace(disk, { cwd: folder }), historySince(folder, revision)).reader;

/** git then no longer trusts its index about the file. */
const touch = (folder, name) => utimesSync(join(folder, name), 1, 1);

test("the past answers as the disk did, through files, folders and links that replace each other", () => {
  const NAMES = ["a", "é b"];
  const paths = NAMES.flatMap((top) => [top, ...NAMES.flatMap((name) => [`${top}/${name}`, `${top}/${name}/a`])]);
  const target = fc.constantFrom("a", "é b", "../a", "../é b/a", "é b/a");
  const step = fc.tuple(
    fc.constantFrom(...paths),
    fc.oneof(fc.constantFrom("one", "two", null), fc.record({ target })),
  );
  const apply = (folder, steps) => {
    for (const [name, content] of steps) {
      const path = join(folder, name);
      const [top, inner] = name.split("/").map((_, depth, parts) => join(folder, ...parts.slice(0, depth + 1)));
      for (const above of [top, inner].filter((each) => each && each !== path))
        if (disk.kind(above) !== "folder" || disk.realPath(above) !== above) rmSync(above, { force: true });
      rmSync(path, { recursive: true, force: true });
      mkdirSync(dirname(path), { recursive: true });
      if (content?.target) symlinkSync(content.target, path);
      else if (content) edit(folder, { [name]: content });
    }
    // git has no empty folders.
    git(folder, "add", "--all");
    git(folder, "clean", "--force", "-d");
  };
  const answers = (reader, folder) =>
    paths.map((name) => {
      const path = join(folder, name);
      const kind = reader.kind(path);
      return [name, kind, reader.read(path, 99).text, reader.list(path), kind && reader.realPath(path)];
    });
  const steps = fc.array(step, { minLength: 2, maxLength: 6 });
  const property = fc.property(steps, steps, fc.boolean(), (first, second, isStaged) => {
    const folder = join(temporaryFolder(), "suite");
    git(dirname(folder), "init", "--quiet", "suite");
    apply(folder, first);
    commitAll(folder);
    const before = answers(disk, folder);
    apply(folder, second);
    if (!isStaged) git(folder, "reset", "--quiet");
    expect(answers(pastOf(folder), folder)).toEqual(before);
  });
  fc.assert(property, { seed: 18, numRuns: 30 });
});

test("a file counts as changed by its content or its mode, and not by its time or the line ends of its checkout", () => {
  const folder = temporaryRepository({ same: "a\n", crlf: "a\nb\n", edited: "a\n", run: "a\n", unlisted: "a\n" });
  edit(folder, { crlf: "a\r\nb\r\n", edited: "b\n", new: "", ".gitignore": "ignored\n", ignored: "" });
  touch(folder, "same");
  chmodSync(join(folder, "run"), 0o755);
  git(folder, "rm", "--quiet", "--cached", "unlisted");
  expect(changedIn(folder)).toEqual([".gitignore", "edited", "new", "run"]);
});

test("a large file is read when it is asked for", () => {
  const large = "x".repeat(300_000);
  const folder = temporaryRepository({ large });
  edit(folder, { large: null });
  expect(pastOf(folder).read(join(folder, "large"), 1e6).text).toBe(large);
  expect(pastOf(folder).read(join(folder, "large"), 1000).failure).toBe("too-large");
});

test("a pointer of Git LFS stands for its content", () => {
  const digest = createHash("sha256").update("rows").digest("hex");
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${digest}\nsize 4\n`;
  const folder = temporaryRepository({ same: pointer, edited: pointer });
  const stored = `.git/lfs/objects/${digest.slice(0, 2)}/${digest.slice(2, 4)}/${digest}`;
  edit(folder, { same: "rows", edited: "more rows", [stored]: "rows" });
  expect(changedIn(folder)).toEqual(["edited"]);
  expect(pastOf(folder).read(join(folder, "edited"), 99).text).toBe("rows");
});

test("a submodule is compared with the commit that the base names", () => {
  const folder = temporaryRepository();
  git(folder, "submodule", "--quiet", "add", temporaryRepository({ kept: "a", edited: "a" }), "shared/sub");
  commitAll(folder);
  expect(changedIn(folder, "HEAD~")).toEqual([".gitmodules", "shared/sub"]);
  expect(pastOf(folder, "HEAD~").kind(join(folder, "shared/sub/kept"))).toBeUndefined();
  edit(folder, { "shared/sub/edited": "b" });
  commitAll(join(folder, "shared/sub"));
  commitAll(folder);
  expect(changedIn(folder, "HEAD~")).toEqual(["shared/sub/edited"]);
  expect(pastOf(folder, "HEAD~").read(join(folder, "shared/sub/edited"), 9).text).toBe("a");
});

test("git starts no program that the repository's config names", () => {
  const folder = temporaryRepository({ ".gitattributes": "* filter=x diff=x\nb filter=y.z\n", a: "a", b: "b" });
  const mark = join(temporaryFolder(), "ran");
  const keys = ["filter.x.clean", "filter.x.smudge", "filter.y.z.process", "diff.x.textconv", "diff.external"];
  for (const key of [...keys, "core.fsmonitor"]) git(folder, "config", key, `touch ${mark}; cat`);
  git(folder, "config", "filter.x.required", "true");
  // An index that is no newer than its files makes git read them.
  utimesSync(join(folder, ".git/index"), 1, 1);
  expect(changedIn(folder)).toEqual([]);
  expect(existsSync(mark)).toBe(false);

  git(folder, "config", "--unset", "core.fsmonitor");
  git(folder, "diff-index", "HEAD", "--", "a");
  expect(existsSync(mark)).toBe(true);
});

test("a partial clone is not filled up", () => {
  const origin = temporaryRepository({ a: "old" });
  edit(origin, { a: "new" });
  commitAll(origin);
  git(origin, "config", "uploadpack.allowFilter", "true");
  const folder = temporaryFolder();
  git(folder, "clone", "--quiet", "--filter=blob:none", `file://${origin}`, ".");
  expect(() => changedIn(folder, "HEAD~")).toThrow(/partial clone/);
  git(folder, "diff", "HEAD~");
  expect(changedIn(folder, "HEAD~")).toEqual(["a"]);
});

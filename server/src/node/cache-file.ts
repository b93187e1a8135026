import { createHash } from "node:crypto";
import { lstatSync, mkdirSync, readFileSync } from "node:fs";
import { deserialize, serialize } from "node:v8";
import { attempt } from "../base/errors.ts";
import { Cache } from "./cache.ts";
import { disk } from "./disk.ts";
import { writeDisposable } from "./write-whole.ts";

/** Checking fewer files again is quicker than writing the cache, and a small suite gets no folder at all. */
const WORTH_SAVING = 20;
const DIGEST_BYTES = 32;

/** One file that is replaced whole, so that two processes can only lose each other's work. */
export class CacheFile {
  private readonly file: string;

  /** `identity` names all that results depend on, other than files: the program and its flags. */
  constructor(
    private readonly folder: string,
    private readonly identity: string,
  ) {
    this.file = `${folder}/results`;
  }

  get exists(): boolean {
    return disk.kind(this.file) === "file";
  }

  /** Empty where the file is missing, damaged, or of another identity. */
  load(): Cache {
    const bytes = this.exists ? attempt(() => readFileSync(this.file)) : undefined;
    const body = bytes?.subarray(DIGEST_BYTES);
    const isIntact = body && bytes?.subarray(0, DIGEST_BYTES).equals(this.digest(body));
    return new Cache(true, isIntact ? deserialize(body) : undefined);
  }

  /** A folder that cannot be written only costs time. */
  save(cache: Cache): void {
    if (cache.fresh.size < WORTH_SAVING) return;
    const body = serialize(cache.entries);
    attempt(() => {
      mkdirSync(this.folder, { recursive: true });
      // A link that came with a checkout must not steer our writes.
      if (lstatSync(this.folder).isSymbolicLink()) return;
      writeDisposable(`${this.folder}/.gitignore`, "*\n");
      writeDisposable(this.file, Buffer.concat([this.digest(body), body]));
    });
  }

  private digest(body: Buffer): Buffer {
    return createHash("sha256").update(this.identity).update(body).digest();
  }
}

// Keeps the results of the stored queries from one run of the command to the next.

import { createHash } from "node:crypto";
import { lstatSync, mkdirSync, readFileSync } from "node:fs";
import { deserialize, serialize } from "node:v8";
import type { StoredResults } from "../base/database.ts";
import { attempt } from "../base/errors.ts";
import { disk } from "./disk.ts";
import { writeDisposable } from "./write-whole.ts";

const DIGEST_BYTES = 32;

/** One file that is replaced whole, so that two processes can only lose each other's work. */
export interface CacheFile {
  readonly folder: string;
  /** Names all that results depend on, other than files: the program and its flags. */
  readonly identity: string;
}

/** Empty where the file is missing, damaged, or of another identity. */
export function loadCache({ folder, identity }: CacheFile): StoredResults {
  const file = `${folder}/results`;
  const bytes = disk.kind(file) === "file" ? attempt(() => readFileSync(file)) : undefined;
  const body = bytes?.subarray(DIGEST_BYTES);
  return body && bytes?.subarray(0, DIGEST_BYTES).equals(checksum(identity, body)) ? deserialize(body) : new Map();
}

/** A folder that cannot be written only costs time. */
export function saveCache({ folder, identity }: CacheFile, results: StoredResults): void {
  const body = serialize(results);
  attempt(() => {
    mkdirSync(folder, { recursive: true });
    // A link that came with a checkout must not steer our writes.
    if (lstatSync(folder).isSymbolicLink()) return;
    writeDisposable(`${folder}/.gitignore`, "*\n");
    writeDisposable(`${folder}/results`, Buffer.concat([checksum(identity, body), body]));
  });
}

function checksum(identity: string, body: Buffer): Buffer {
  return createHash("sha256").update(identity).update(body).digest();
}

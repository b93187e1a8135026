import { readFileSync, writeFileSync } from "node:fs";
import ts from "typescript";
import { bundle } from "./bundle.mjs";

const ENTRY = "server/src/node/index.ts";

await bundle("index", ENTRY);
writeFileSync("dist/index.d.cts", ts.transpileDeclaration(readFileSync(ENTRY, "utf8"), {}).outputText);

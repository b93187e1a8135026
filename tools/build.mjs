import { bundle } from "./bundle.mjs";

await bundle("cli", "server/src/cli/bin.ts");

#!/usr/bin/env node
// The command's entry. It is a file of its own because Node's compile cache serves only what is loaded after it is switched on.

// Node has this cache from 22.8. It keeps each version's code apart, in the temporary folder.
require("node:module").enableCompileCache?.();
// The build writes that file from start.ts.
import("./program.mjs" as string);

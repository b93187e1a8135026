import type { Rule } from "../rule.ts";
import { importMissing } from "./import-missing.ts";
import { importNotInContainer } from "./import-not-in-container.ts";
import { pathNotInContainer } from "./path-not-in-container.ts";

export const FILE_RULES: readonly Rule[] = [importMissing, pathNotInContainer, importNotInContainer];

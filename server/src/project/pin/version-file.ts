import { unique } from "../../base/collections.ts";
import { NEWEST_RELEASE, RELEASES } from "../../base/release.ts";
import { allows, allowsNewer } from "../version-range.ts";
import { isRange, type Mention, releaseOf } from "./mention.ts";
import { inRequirement, inSpecifiers, logicalLines } from "./requirement.ts";
import { inVariable } from "./scripts.ts";

const SHOWN_LENGTH = 40;

/** `.coder-eval-version` is there for one thing, so it throws unless it names one release or one range. */
export function inVersionFile(text: string): Mention[] {
  const lines = unique(logicalLines(text.replace(/["']/g, "")));
  const [line = ""] = lines;
  const mentions = [...inSpecifiers(line), ...inRequirement(line), ...inVariable(line)].filter((mention) =>
    isRange(mention)
      ? RELEASES.some((release) => allows(mention.version, release)) || allowsNewer(mention.version)
      : releaseOf(mention.version),
  );
  if (lines.length === 1 && mentions.length > 0) return mentions;
  const found =
    lines.length > 1 ? `has ${lines.length} lines` : line ? `holds "${line.slice(0, SHOWN_LENGTH)}"` : "is empty";
  throw new Error(`it ${found}. Write one version in it, such as ${NEWEST_RELEASE}`);
}

import { matchRelease, type ReleaseMatch } from "../../base/release.ts";

/** What one place in a file says of coder-eval's release. */
export interface Mention {
  /** One version, such as `0.11.2`, or a range, such as `>=0.9,<0.10`. */
  readonly version: string;
  /** Why `upgrade` may not put another version in its place. */
  readonly whyKept?: string;
}

export const GENERATED = "it is generated. Update it with the tool that made it";

/** The package's name, in each spelling that Python's packaging takes for it. */
export const PACKAGE = "coder[-_.]+eval";
export const VERSION = String.raw`\d+(?:\.\d+)+(?:[-.]?(?:a|b|rc|post|dev)\d+)*(?:\+[a-z\d.]+)?`;

const ONE_VERSION = new RegExp(`^${VERSION}$`, "i");
const NAMES_PACKAGE = new RegExp(PACKAGE, "i");
const IS_PACKAGE = new RegExp(`^${PACKAGE}$`, "i");

export function isRange({ version }: Mention): boolean {
  return !ONE_VERSION.test(version);
}

/** To pip, 0.11 is 0.11.0. */
export function releaseOf(version: string): ReleaseMatch | undefined {
  return matchRelease(version.replace(/^\d+\.\d+$/, "$&.0"));
}

/** The quick test that spares nearly every file its parser. */
export function namesPackage(text: string): boolean {
  return NAMES_PACKAGE.test(text);
}

export function isPackage(name: unknown): boolean {
  return typeof name === "string" && IS_PACKAGE.test(name);
}

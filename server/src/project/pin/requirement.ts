// Requirements as PEP 508 writes them, and pip's files of them.
import { GENERATED, type Mention, PACKAGE, VERSION } from "./mention.ts";

export const EXTRAS = String.raw`(?:\[[^\]\n]*\])?`;

const NAMED = new RegExp(String.raw`^${PACKAGE}(?![\w.-])\s*${EXTRAS}\s*(?:@\s*(\S+)|\(?([^;)]*))`, "i");
/** pip also takes a bare address or path, which has to name the package itself. */
const BARE_ADDRESS = new RegExp(
  String.raw`^(?:\S*/)?${PACKAGE}(?:\.git|-\d[^/\s]*)?(?:[@/]|$)|#egg=${PACKAGE}(?![\w.-])`,
  "i",
);
const EXACT_CLAUSE = new RegExp(String.raw`(?:^|,)\s*(?:={1,3}\s*)?v?(${VERSION})\s*(?:,|$)`, "i");
const CLAUSE = new RegExp(String.raw`^(?:[~=!<>^]*\s*v?(?:${VERSION}|[\d.]+\.\*)|[~=!<>^]+\s*\d+)$`, "i");
const TAG = new RegExp(`(?:^|@)(?:refs/tags/)?v?(${VERSION})(?:$|[#;])`, "i");
const ARCHIVE = new RegExp(String.raw`[-/]v?(${VERSION})(?:-[^/]*\.whl|\.tar\.gz|\.zip)`, "i");
const INCLUDE = /^(?:-[rc]\s*|--(?:requirement|constraint)[\s=]+)["']?([^"']+)/;

/** Nothing for another package, or for one that leaves the release open. */
export function inRequirement(requirement: string): Mention[] {
  const [named, address, specifiers = ""] = NAMED.exec(requirement.trim()) ?? [];
  if (named) return address ? inAddress(address) : inSpecifiers(specifiers);
  return BARE_ADDRESS.test(requirement) ? inAddress(requirement.trim()) : [];
}

/** As pip or Poetry takes them: `==0.11.2`, `>=0.9,<0.10`, `^0.9.6`, `0.9.*` or a bare version. */
export function inSpecifiers(specifiers: string): Mention[] {
  const version = EXACT_CLAUSE.exec(specifiers)?.[1] ?? specifiers.trim();
  const isValid = version.split(/,|\|+|(?<=[\d*]) +(?=[~=!<>^])/).every((clause) => CLAUSE.test(clause.trim()));
  return isValid ? [{ version }] : [];
}

/** A git tag, or the address of a tag, wheel or source archive. A branch or a commit names no release. */
export function inAddress(address: string): Mention[] {
  const [tagged, archived] = [TAG.exec(address)?.[1], ARCHIVE.exec(address)?.[1]];
  if (tagged) return [{ version: tagged }];
  return archived ? [{ version: archived, whyKept: "it is the address of one release's file. Change it by hand" }] : [];
}

export function inRequirementsFile(text: string): Mention[] {
  return logicalLines(text).flatMap((line) => {
    const [requirement = "", ...options] = line.replace(/^(?:-e|--editable)[\s=]*/, "").split(/\s+(?=--)/);
    const isHashed = options.some((option) => option.startsWith("--hash"));
    return inRequirement(requirement).map((mention) => (isHashed ? { ...mention, whyKept: GENERATED } : mention));
  });
}

/** The paths after `-r` and `-c`. */
export function includedFiles(text: string): string[] {
  return logicalLines(text).flatMap((line) => INCLUDE.exec(line)?.[1] ?? []);
}

/** Without comments, and with continued lines joined. pip, make and the shell agree on both. */
export function logicalLines(text: string): string[] {
  return text
    .replace(/(?<!\S)#.*/g, "")
    .replace(/\\\r?\n/g, "")
    .split(/[\r\n]+/)
    .flatMap((line) => line.trim() || []);
}

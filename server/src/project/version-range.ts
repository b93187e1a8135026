import { compareVersions, NEWEST_RELEASE } from "../base/release.ts";

const CLAUSE = String.raw`(?:[~=!<>]=|[<>^~]) *\d+(?:\.\d+)*(?:\.\*)?`;

/** Specifiers as pip or Poetry takes them: `>=0.9,<0.10`, `~=0.9.6`, `==0.9.*`, `^0.9.6`. */
export const RANGE = `${CLAUSE}(?: *, *${CLAUSE})*`;

/** Poetry also writes alternatives, with `||`, and leaves `==` out. */
export function allows(range: string, version: string): boolean {
  return range.split(/\|+/).some((clauses) =>
    [...clauses.matchAll(/([~=!<>^]*) *v?(\d+(?:\.\d+)*)(\.\*)?[\w.+]*/g)].every(
      ([, operator = "", bound = "", wildcard]) => {
        const [order, parts] = [compareVersions(version, bound), bound.split(".")];
        const shares = (count: number): boolean => `${version}.`.startsWith(`${parts.slice(0, count).join(".")}.`);
        const isEqual = wildcard ? shares(parts.length) : order === 0;
        if (/^!?=*$/.test(operator)) return isEqual !== (operator === "!=");
        if (operator === "~=") return order >= 0 && shares(parts.length - 1);
        if (operator === "~" || operator === "^")
          return order >= 0 && shares(operator === "^" && parts[0] !== "0" ? 1 : 2);
        return order === 0 ? operator.endsWith("=") : order > 0 === operator.startsWith(">");
      },
    ),
  );
}

/** Whether a range allows a release after those that we know. It then allows one of its bounds, or the next after one. */
export function allowsNewer(range: string): boolean {
  return [...range.matchAll(/(\d+)\.(\d+)(?:\.(\d+))?/g)]
    .flatMap(([, major, minor, patch = 0]) => [0, 1].map((step) => `${major}.${minor}.${Number(patch) + step}`))
    .some((version) => compareVersions(version, NEWEST_RELEASE) > 0 && allows(range, version));
}

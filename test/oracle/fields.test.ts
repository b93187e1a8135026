import { expect, test } from "vitest";
import { RELEASES } from "../../server/src/base/release.ts";
import { learnFrom } from "../../server/src/features/learn/learn.ts";
import { factsAt } from "../../server/src/framework/learned/facts.ts";
import { chosenVersions, described } from "./oracle.ts";

// `task-lint learn` must find nothing to learn of a release that we know.

test.concurrent.each(chosenVersions(RELEASES))("the fields are those of coder-eval %s", async (version) => {
  const description = await described(version);
  const { base, fields, packagedDefault, plugins } = learnFrom(description);
  const ours = factsAt(base);
  const differences = Object.entries(fields).map(([path, facts]) => {
    if (facts === null) return `gone: ${path}`;
    const known = ours.has(path) ? `, and we have ${JSON.stringify(ours.get(path))}` : "";
    return `${known ? "changed" : "new"}: ${path} is ${JSON.stringify(facts)}${known}`;
  });
  if (packagedDefault) differences.push(`changed: the packaged default is ${JSON.stringify(packagedDefault)}`);
  expect([...differences, ...plugins, ...description.complaints]).toEqual([]);
  expect(Object.keys(description.fields).length).toBeGreaterThan(400);
});

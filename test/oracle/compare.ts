import { cached, groupBy } from "../../server/src/base/collections.ts";
import { resolveTask } from "../../server/src/features/resolve.ts";
import { openWorkspace } from "../../server/src/lint/lint.ts";
import { disk } from "../../server/src/node/disk.ts";
import { ask, firstDifference, ourRelease } from "./oracle.ts";

/**
 * Resolves each request (see docs/agreement.md) with a real release and with task-lint. Gives a line for each kind
 * of disagreement, and the requests that coder-eval accepts.
 */
export async function compare(version, requests) {
  const workspaces = new Map();
  const [disagreements, accepted] = [[], []];
  let index = 0;
  for await (const line of ask(version, "resolve.py", requests)) {
    const request = requests[index++];
    const { id, task, env, type, ...flags } = request;
    // Requests with the same flags come close together, and generated ones each have their own.
    if (workspaces.size > 50) workspaces.clear();
    const workspace = cached(workspaces, JSON.stringify([flags, env, type]), () =>
      openWorkspace(disk, {
        ...flags,
        release: ourRelease(version),
        types: type && [type],
        environment: { ...process.env, ...env },
      }),
    );
    const theirs = parseAnswer(line, version);
    const disagreement = disagreementOf(theirs, resolveTask(workspace, task));
    if (disagreement) disagreements.push({ disagreement, id });
    if (theirs.ok) accepted.push(request);
  }
  const kinds = [...groupBy(disagreements, ({ disagreement }) => disagreement.replace(/\/\d+/g, "/n"))];
  const describe = ([kind, [{ id }, ...more]]) => `${kind}, in ${id}${more.length ? ` and ${more.length} more` : ""}`;
  return { disagreements: kinds.map(describe), accepted };
}

function disagreementOf(theirs, ours) {
  const [refusal] = ours.refusals;
  if (theirs.ok) return refusal ? `it resolves, and we say: ${refusal.message}` : differenceInRuns(theirs, ours);
  const reason = JSON.stringify(theirs.errors[0]).slice(0, 300);
  if (!refusal) return `we accept what it refuses: ${reason}`;
  // coder-eval stops at the first fault, and we find them all.
  if (ours.refusals.some(({ effect }) => effect === theirs.effect)) return undefined;
  return `the effect is "${theirs.effect}" (${reason}), and we say "${refusal.effect}" (${refusal.message})`;
}

function differenceInRuns(theirs, ours) {
  // Its order is by variant and ours by row; each keeps the order of rows and of variants.
  const variants = [...new Set(theirs.runs.map(({ variant }) => variant))];
  const runs = ours.runs.toSorted((a, b) => variants.indexOf(a.variant) - variants.indexOf(b.variant));
  return firstDifference(
    theirs.runs,
    runs.map(({ variant, config, origin, experiment }, index) => ({
      variant,
      config: JSON.parse(JSON.stringify(config, (_, value) => (typeof value === "bigint" ? `${value}n` : value))),
      origin: layersAs(theirs.runs[index]?.origin ?? {}, origin, config, experiment),
    })),
  );
}

/** coder-eval's lineage is coarser than ours, so we take its word where we name no layer for a whole value. */
function layersAs(lineage, origin, config, experiment) {
  const layerAt = (path) => {
    const value = path.split(".").reduce((holder, key) => holder?.[key], config);
    const isInlined = path === "agent.system_prompt" && "agent.system_prompt_file" in lineage;
    if (value?.constructor === Object || path === "sandbox.template_sources" || isInlined) return undefined;
    const layer = origin[path]?.layer;
    // Without -e it applies the packaged default a second time, as the experiment.
    return layer === "default" && experiment === null ? "experiment-defaults" : layer;
  };
  return Object.fromEntries(Object.entries(lineage).map(([path, layer]) => [path, layerAt(path) ?? layer]));
}

/** Keeps large integers exact, and names the default image after the release that stands in for the version. */
function parseAnswer(line, version) {
  const exact = /\d{16}/.test(line)
    ? line.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.e+-]*/g, (token) =>
        /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}n"` : token,
      )
    : line;
  return JSON.parse(exact.replaceAll(`"coder-eval-agent:${version}"`, `"coder-eval-agent:${ourRelease(version)}"`));
}

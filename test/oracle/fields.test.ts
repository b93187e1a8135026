import { expect, test } from "vitest";
import { RELEASES } from "../../server/src/base/release.ts";
import { agent } from "../../server/src/framework/fields/agent.ts";
import { experiment } from "../../server/src/framework/fields/experiment.ts";
import { task } from "../../server/src/framework/fields/task.ts";
import { branchesAt, fieldsAt } from "../../server/src/framework/schema/shapes.ts";
import { ask, chosenVersions, ourRelease } from "./oracle.ts";

// Both sides become a table from key path to facts. `[]` is any item, `*` any key, and `(x)` the branch of type x.

test.concurrent.each(chosenVersions(RELEASES))("the fields are those of coder-eval %s", async (version) => {
  const release = ourRelease(version);
  let printed = "";
  for await (const line of ask(version, "schema.py", [])) printed += line;
  const exported = JSON.parse(printed);
  const theirs = new Map([
    ...theirFacts(exported.task, exported.task, "task"),
    ...theirFacts(exported.experiment, exported.experiment, "experiment"),
  ]);
  const ours = new Map([...ourFacts(task, release, "task"), ...ourFacts(experiment, release, "experiment")]);
  theirs.set("harnesses", { registered: exported.harnesses });
  ours.set("harnesses", {
    registered: branchesAt(agent, release)
      .map(([tag]) => tag)
      .sort(),
  });
  expect(differences(theirs, ours)).toEqual([]);
  expect(theirs.size).toBeGreaterThan(400);
});

function differences(theirs, ours) {
  const changed = [...theirs].flatMap(([path, facts]) =>
    Object.entries(ours.has(path) ? facts : {}).flatMap(([name, fact]) => {
      const [now, known] = [fact, ours.get(path)[name]].map((value) => JSON.stringify(value ?? null));
      // The export has no default that a factory makes. Those are compared in resolved configs.
      return now === known || (name === "default" && fact === undefined)
        ? []
        : [`changed: ${path}: ${name} is ${now}, and we have ${known}`];
    }),
  );
  const only = (these, others) => {
    const paths = [...these.keys()].filter((path) => !others.has(path));
    return paths.filter(
      (path) => !paths.some((outer) => path.startsWith(outer) && /^[.[(]/.test(path.slice(outer.length))),
    );
  };
  return [
    ...only(theirs, ours).map((path) => `new: ${path}`),
    ...only(ours, theirs).map((path) => `gone: ${path}`),
    ...changed,
  ];
}

function theirFacts(schema, root, path, field = {}) {
  const resolved = (inner) => (inner.$ref ? resolved(root.$defs[inner.$ref.split("/").at(-1)]) : inner);
  const options = (resolved(schema).anyOf ?? [schema]).map(resolved);
  const forms = options.filter(({ type }) => type !== "null");
  const main = forms.at(-1);
  const type = main.discriminator ? "object" : (main.type ?? "any");
  const merge = schema.x_merge_append_order === "reverse" ? "prepend" : schema.x_merge_strategy;
  const facts = {
    ...field,
    type,
    alsoText: forms.length > 1,
    nullable: forms.length < options.length,
    options: (main.enum ?? (main.const && [main.const]))?.toSorted(),
    min: main.minimum,
    above: main.exclusiveMinimum,
    max: main.maximum,
    below: main.exclusiveMaximum,
    minItems: main.minItems,
    takesOtherKeys: main.properties && main.additionalProperties !== false,
    default: schema.default,
    merge: merge ?? (type === "object" ? "deep" : "replace"),
  };
  const inner = [
    ...Object.entries(main.discriminator?.mapping ?? {}).map(([tag, $ref]) => [{ $ref }, `(${tag})`]),
    ...Object.entries(main.properties ?? {})
      .filter(([key]) => key !== "type" || !path.endsWith(")"))
      .map(([key, property]) => [property, `.${key}`, { required: main.required?.includes(key) ?? false }]),
    ...(main.items ? [[main.items, "[]"]] : []),
    ...(main.additionalProperties ? [[main.additionalProperties === true ? {} : main.additionalProperties, ".*"]] : []),
  ];
  return [[path, facts], ...inner.flatMap(([child, step, extra]) => theirFacts(child, root, path + step, extra))];
}

function ourFacts(declared, release, path, field = {}) {
  // The export shows neither a short form nor the harnesses under a task's agent. Those of a judge's are the same.
  const shape = declared.main ?? declared.untagged ?? declared;
  const type = typeOf(shape);
  const facts = {
    required: !field.fallback,
    type,
    alsoText: declared.kind === "either" && !declared.expand,
    nullable: type !== "any" && (field.nullable ?? false),
    options: shape.options?.toSorted(),
    ...shape.numeric,
    minItems: shape.minItems || undefined,
    takesOtherKeys: shape.kind === "model" ? shape.extraKeys !== undefined : undefined,
    default: field.fallback?.(release),
    merge: field.merge ?? (type === "object" ? "deep" : "replace"),
  };
  const inner = [
    ...(shape.kind === "union" ? branchesAt(shape, release) : []).map(([tag, model]) => [model, `(${tag})`]),
    ...[...(shape.kind === "model" ? fieldsAt(shape, release) : [])]
      .filter(([key]) => key !== "type" || !path.endsWith(")"))
      .map(([key, child]) => [child.shape, `.${key}`, child]),
    ...(shape.item ? [[shape.item, shape.kind === "list" ? "[]" : ".*", { nullable: shape.nullableItems }]] : []),
  ];
  return [[path, facts], ...inner.flatMap(([child, step, extra]) => ourFacts(child, release, path + step, extra))];
}

function typeOf({ kind, numeric, expected }) {
  if (kind !== "scalar") return { any: "any", list: "array" }[kind] ?? "object";
  if (numeric) return numeric.whole ? "integer" : "number";
  return expected === "true or false" ? "boolean" : "string";
}

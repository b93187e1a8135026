import { lookUp } from "../../base/collections.ts";
import { branchesAt, type ModelShape, type Shape, type UnionShape } from "../../framework/schema/shapes.ts";
import type { EditorFile } from "./file.ts";

export function describeShape(shape: Shape): string {
  if (shape.kind === "scalar") return shape.expected;
  if (shape.kind === "either") return `${describeShape(shape.main)} or ${describeShape(shape.short)}`;
  return shape.kind === "list" ? "a list" : shape.kind === "any" ? "any value" : "a mapping";
}

export function typeKeyDoc({ name, untagged }: UnionShape): string {
  return [lookUp(untagged?.fields, "type") ?? []].flat()[0]?.doc ?? `The ${name}, which decides the other keys.`;
}

export interface TypeChoice {
  readonly tag: string;
  readonly doc: string | undefined;
  readonly model: ModelShape;
}

/** The values that `type` can have in this release and project. */
export function typesOf(union: UnionShape, { release, framework }: EditorFile): TypeChoice[] {
  const builtIn = branchesAt(union, release).flatMap(([tag, model]) => [
    { tag, doc: model.doc, model },
    ...Object.entries(union.aliases ?? {})
      .filter(([, alias]) => alias.tag === tag)
      .map(([name, { doc }]) => ({ tag: name, doc, model })),
  ]);
  const declared = [...((union.untagged && framework?.pluginTypes) ?? [])]
    .filter(([name]) => !builtIn.some(({ tag }) => tag === name))
    .map(([tag, model]) => ({ tag, doc: "Declared in task-lint.yaml.", model }));
  return [...builtIn, ...declared];
}

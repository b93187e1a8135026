import { formatKeyPath, type KeyPath, pathsOverlap } from "../../base/key-path.ts";
import type { Framework } from "../../framework/framework.ts";
import type { Origin } from "../../framework/origin.ts";
import { fieldsAt, type Shape } from "../../framework/schema/shapes.ts";
import { fieldIn, shapeAt } from "../../framework/schema/walk.ts";
import { Setting } from "../../framework/setting.ts";
import { childKeys, nodeAt, toPlain } from "../../yaml/nodes.ts";
import { choice, move, prune, unsafe } from "../fix.ts";
import { defineLoadRule } from "./load-rule.ts";

export const misplacedKey = defineLoadRule({
  id: "misplaced-key",
  summary: "The key exists, but in another block.",
  docs: {
    why: "At the top of a task the key is ignored, so the run goes ahead with an inherited value. Anywhere else the file is refused.",
    fix: "Moves the key with its comments, or removes it where the right place has the same value. A move is safe if the file does not load and the key only goes into or out of a block; an ignored key would start to apply, and one from another block may have been meant for that. Only the editor offers to remove another value, or to move a key that two blocks could take.",
    bad: "turn_timeout: 500",
    good: `
      run_limits:
        turn_timeout: 500`,
  },
  fixes({ refusal: { at, belongsAt, effect } }, { subject: { framework } }) {
    if (!belongsAt) return [];
    const twin = nodeAt(at.source.root.node, belongsAt);
    if (twin) {
      const isSame = JSON.stringify(toPlain(twin)) === JSON.stringify(toPlain(at.node));
      const title = `Remove ${at.key}`;
      return [isSame ? unsafe(title, prune(at)) : choice(title, "either of the two values may be meant", prune(at))];
    }
    if (!fitsAt(at, belongsAt, framework)) return [];
    const [title, operation] = [`Move to ${formatKeyPath(belongsAt)}`, move(at, belongsAt)];
    if (hasRival(at, belongsAt, framework)) return [choice(title, "another block could take it too", operation)];
    const safe = effect !== "ignored" && belongsAt.at(-1) === at.key && keepsItsSubject(at.path, belongsAt);
    return [{ title, safe, operations: [operation] }];
  },
});

/** A limit under `agent` is about the agent's run. A `system_prompt` under `simulation` is not about the agent. */
function keepsItsSubject(from: KeyPath, to: KeyPath): boolean {
  const [source, target] = [from.slice(0, -1), to.slice(0, -1)];
  if (source.at(-1) === "agent" && target.at(-1) === "run_limits") return true;
  return pathsOverlap(source, target);
}

function shapeIn({ source }: Origin, path: KeyPath, { release, models }: Framework): Shape | undefined {
  return shapeAt(source.kind === "task" ? models.task : models.experiment, path, release);
}

/** The value is valid there, and a block that has to be made for it needs no other key. */
function fitsAt(at: Origin, path: KeyPath, framework: Framework): boolean {
  const [shape, holder] = [shapeIn(at, path, framework), shapeIn(at, path.slice(0, -1), framework)];
  const value = Setting.raw(at);
  if (!shape || (value.isSet && framework.validate(value, shape).problems.length > 0)) return false;
  if (holder?.kind !== "model" || nodeAt(at.source.root.node, path.slice(0, -1))) return true;
  return [...fieldsAt(holder, framework.release)].every(([key, field]) => field.fallback || key === at.key);
}

/** Another block that the file has could take the key too, as simulation takes max_turns. */
function hasRival(at: Origin, path: KeyPath, framework: Framework): boolean {
  const base = path.slice(0, -2);
  return childKeys(nodeAt(at.source.root.node, base)).some((block) => {
    const shape = shapeIn(at, [...base, block], framework);
    return block !== path.at(-2) && shape && fieldIn(shape, String(at.key), framework.release);
  });
}

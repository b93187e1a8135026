import { toPlain } from "../yaml/nodes.ts";
import { fieldsAt } from "./schema/shapes.ts";
import type { Setting } from "./setting.ts";

/**
 * A setting's value for people to read. Unlike `value` it is whole where a part is one that only a newer release takes:
 * that part is as it is written. A default that is not known is left out.
 */
export function shownValue(setting: Setting): unknown {
  const { value, content, children, typing, origin } = setting;
  if (value !== undefined) return value;
  if (content === "invalid") return toPlain(origin.node);
  if (content === "absent") return typing?.field?.foreignDefault;
  if (Array.isArray(content)) return content.map(shownValue);
  const keys = [...(typing?.model ? fieldsAt(typing.model, typing.release).keys() : []), ...(children?.keys() ?? [])];
  const entries = keys.map((key) => [key, shownValue(setting.child(key))]);
  const whole = Object.fromEntries(entries.filter(([, part]) => part !== undefined));
  const [to, from] = typing?.model?.copies ?? [];
  return to && from ? { ...whole, [to]: whole[from] } : whole;
}

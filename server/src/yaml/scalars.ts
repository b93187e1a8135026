import { floatText, parseFloatText, strip } from "../base/python.ts";
import type { Datum } from "./nodes.ts";

/** coder-eval's files follow PyYAML, which is close to YAML 1.1. Our own config is YAML 1.2. */
export type Dialect = "pyyaml" | "yaml-1.2";

export const NULL: Datum = { type: "null", value: null };

const MAY_NOT_BE_TEXT = /^(?:[-+.\d~]|(?:yes|no|true|false|on|off|null|)$)/i;
const IS_NULL = /^(?:~|null|Null|NULL|)$/;
const TIMESTAMP =
  /^(\d{4})-(\d\d?)-(\d\d?)(?:(?:[Tt]|[ \t]+)(\d\d?):(\d\d):(\d\d)(?:\.(\d*))?(?:[ \t]*(Z|[-+]\d\d?(?::\d\d)?))?)?$/;

const PATTERNS = {
  pyyaml: {
    bool: /^(?:[Yy]es|YES|[Nn]o|NO|[Tt]rue|TRUE|[Ff]alse|FALSE|[Oo]n|ON|[Oo]ff|OFF)$/,
    int: /^[-+]?(?:0b[01_]+|0[0-7_]+|0|0x[\da-fA-F_]+|[1-9][\d_]*(?::[0-5]?\d)*)$/,
    float:
      /^(?:(?:[-+]?\d[\d_]*\.[\d_]*|\.\d[\d_]*)(?:[eE][-+]\d+)?|[-+]?\d[\d_]*(?::[0-5]?\d)+\.[\d_]*|[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$/,
  },
  "yaml-1.2": {
    bool: /^(?:[Tt]rue|TRUE|[Ff]alse|FALSE)$/,
    int: /^[-+]?(?:0|[1-9]\d*|0x[\da-fA-F]+)$/,
    float: /^(?:[-+]?(?:\d+\.\d*|\.\d+|\d+)(?:[eE][-+]?\d+)?|[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$/,
  },
};

/** What an unquoted scalar means, or undefined where it looks like a number or a date and is not one. */
export function resolvePlain(text: string, dialect: Dialect): Datum | undefined {
  if (MAY_NOT_BE_TEXT.test(text)) {
    const patterns = PATTERNS[dialect];
    if (patterns.int.test(text)) return toInt(text);
    if (patterns.float.test(text)) return toFloat(text);
    if (patterns.bool.test(text)) return toBool(text);
    if (IS_NULL.test(text)) return NULL;
    if (dialect === "pyyaml" && /^\d{4}-(?:\d\d-\d\d$|.*:)/.test(text) && TIMESTAMP.test(text)) return toDate(text);
  }
  return { type: "string", value: text };
}

/** What a scalar under `!!name` means, or undefined where PyYAML's safe loader refuses it. */
export function resolveTagged(name: string, text: string): Datum | undefined {
  switch (name) {
    case "str":
      return { type: "string", value: text };
    case "null":
      return NULL;
    case "bool":
      return toBool(text);
    case "int":
      return toInt(strip(text));
    case "float":
      return toFloat(text);
    case "timestamp":
      return toDate(text);
    case "binary":
      return toBinary(text);
    default:
      return undefined;
  }
}

export function intDatum(exact: bigint): Datum {
  const value = Math.max(-Number.MAX_VALUE, Math.min(Number(exact), Number.MAX_VALUE));
  return { type: "int", value, printed: String(exact) };
}

/** Python's `str(value)`. */
export function pythonText(datum: Datum): string {
  if (datum.type === "float") return floatText(datum.value);
  if (datum.type === "bool") return datum.value ? "True" : "False";
  if (datum.type === "null") return "None";
  return ("printed" in datum && datum.printed) || String(datum.value);
}

function toBool(text: string): Datum | undefined {
  const value = /^(?:yes|true|on)$/i.test(text);
  return value || /^(?:no|false|off)$/i.test(text) ? { type: "bool", value } : undefined;
}

function toInt(text: string): Datum | undefined {
  if (/^(?:0|[1-9]\d{0,14})$/.test(text)) return { type: "int", value: Number(text) };
  const digits = text.replace(/^[-+]|_/g, "").replace(/^0(?=\d)/, "0o");
  if (!/^(?:0b[01]+|0o[0-7]+|0x[\da-fA-F]+|\d+(?::\d+)*)$/.test(digits)) return undefined;
  const size = digits.split(":").reduce((total, part) => total * 60n + BigInt(part), 0n);
  return intDatum(text.startsWith("-") ? -size : size);
}

function toFloat(text: string): Datum | undefined {
  if (/^\d+\.\d+$/.test(text)) return { type: "float", value: Number(text) };
  const digits = text.replace(/^[-+]|_/g, "").toLowerCase();
  const parts = digits
    .replace(/^\.(?=inf$|nan$)/, "")
    .split(":")
    .map(parseFloatText);
  if (!parts.every((part) => part !== undefined)) return undefined;
  const size = parts.reduce((total, part) => total * 60 + part);
  return { type: "float", value: text.startsWith("-") ? -size : size };
}

function toDate(text: string): Datum | undefined {
  const [, year, month, day, hour, minute, second, fraction = "", zone = ""] = TIMESTAMP.exec(text) ?? [];
  const date = `${year}-${month?.padStart(2, "0")}-${day?.padStart(2, "0")}`;
  const time = `${(hour ?? "0").padStart(2, "0")}:${minute ?? "00"}:${second ?? "00"}`;
  if (year === "0000" || !new Date(`${date}T${time}Z`).toJSON()?.startsWith(date)) return undefined;
  if (hour === undefined) return { type: "date", value: date, printed: date };
  const micros = `.${fraction.slice(0, 6).padEnd(6, "0")}`.replace(".000000", "");
  const [zoneHour = "", zoneMinute = "00"] = zone.slice(1).split(":");
  if (Number(zoneHour) * 60 + Number(zoneMinute) >= 24 * 60) return undefined;
  const offset = zone && `${/^-.*[1-9]/.test(zone) ? "-" : "+"}${zoneHour.padStart(2, "0")}:${zoneMinute}`;
  const value = `${date}T${time}${micros}${offset.replace(/.00:00/, "Z")}`;
  return { type: "date", value, printed: `${date} ${time}${micros}${offset}` };
}

function toBinary(text: string): Datum | undefined {
  if (text.replace(/\s/g, "").length % 4 !== 0) return undefined;
  try {
    const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
    return { type: "binary", value: new TextDecoder().decode(bytes) };
  } catch {
    return undefined;
  }
}

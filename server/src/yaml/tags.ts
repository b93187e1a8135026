import type { CST } from "yaml";
import { quoted } from "../base/words.ts";
import { SyntaxFault } from "./fault.ts";
import type { YamlNode } from "./nodes.ts";

const STANDARD = "tag:yaml.org,2002:";
const HANDLE = "!(?:[\\w-]*!)?";
const TAG_DIRECTIVE = new RegExp(`^%TAG +(${HANDLE}) +((?:[\\w\\-;/?:@&=+$,.!~*'()[\\]]|%[\\da-fA-F]{2})+)$`);
const SHORTHAND = new RegExp(`^(${HANDLE})(.+)$`);

/** The directives of a document, and what its tags mean under them. */
export class Tags {
  /** By handle. `%YAML` is here too, since it may not be repeated either. */
  private readonly declared = new Map<string, string>();

  constructor(private readonly text: string) {}

  declare({ source, offset }: CST.Directive): void {
    const [, handle = source.split(" ", 1)[0] ?? "", prefix = ""] = TAG_DIRECTIVE.exec(source) ?? [];
    const isKnown = prefix !== "" || /^%YAML +0*1\.\d+$/.test(source);
    if (isKnown ? this.declared.has(handle) : !/^%(?!(?:YAML|TAG)$)[\w-]+$/.test(handle))
      throw new SyntaxFault(offset, "A line that starts with % is a YAML directive, and this one is not valid.");
    this.declared.set(handle, prefix);
  }

  /** `str` for `!!str`, and "" for a lone `!`. PyYAML's safe loader knows no tag outside YAML's own set. */
  nameOf(tag: CST.SourceToken): string {
    if (/[^ \r\n]/.test(this.text.charAt(tag.offset + tag.source.length))) throw badTag(tag);
    if (tag.source === "!" || tag.source === "!<!>") return "";
    const [, handle = "", suffix] = SHORTHAND.exec(tag.source) ?? [];
    const prefix = this.declared.get(handle) ?? (handle === "!!" ? STANDARD : "!");
    const uri = /^!<(.*)>$/.exec(tag.source)?.[1] ?? prefix + suffix;
    if (!uri.startsWith(STANDARD) || uri === STANDARD) throw badTag(tag);
    return uri.slice(STANDARD.length);
  }

  /** A list or a mapping under its tag. A set and ordered pairs become lists, as pydantic takes them. */
  apply(node: YamlNode, tag: CST.SourceToken | undefined): YamlNode {
    const name = tag && this.nameOf(tag);
    if (!tag || !name || name === (node.kind === "mapping" ? "map" : "seq")) return node;
    if (node.kind === "mapping" && name === "set")
      return asList(
        node,
        [...node.entries.values()].map(({ key }) => key),
      );
    if (node.kind !== "sequence" || (name !== "omap" && name !== "pairs")) throw badTag(tag);
    const pairs = node.items.map((item) => {
      const [entry, second] = item.kind === "mapping" ? item.entries.values() : [];
      if (!entry || second) throw badTag(tag);
      return asList(item, [entry.key, entry.value]);
    });
    return asList(node, pairs);
  }
}

function asList(node: YamlNode, items: YamlNode[]): YamlNode {
  return { kind: "sequence", items, flow: "flow" in node && node.flow, start: node.start, end: node.end };
}

export function badTag(tag: CST.SourceToken): SyntaxFault {
  const span = { start: tag.offset, end: tag.offset + tag.source.length };
  const message = `${quoted(tag.source)} is read as a YAML tag that does not fit here. Quote the value.`;
  return new SyntaxFault(span, message, "value");
}

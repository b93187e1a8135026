import type { CST } from "yaml";
import { LIMITS } from "../base/limits.ts";
import { lineEnd, lineStart, type Span } from "../base/text.ts";
import { quoted } from "../base/words.ts";
import { buildScalar, scalarNode } from "./build-scalar.ts";
import { SyntaxFault } from "./fault.ts";
import type { Entry, MappingNode, YamlDocument, YamlNode } from "./nodes.ts";
import { expectBlank, type Props, readProps, unexpected } from "./props.ts";
import { type Dialect, pythonText } from "./scalars.ts";
import { Tags } from "./tags.ts";

const MISALIGNED = "This line is not indented like the others of its block.";
const NO_COLON = 'This line needs the form "key: value", with a space after the colon.';
const NO_COLON_OR_PROSE = `${NO_COLON} If it starts a text that holds ": ", put | after the key above.`;
const COLON_IN_VALUE = 'An unquoted value cannot hold ": " or end in ":". Quote it.';

/**
 * Makes nodes straight from `yaml`'s concrete syntax tree. Its own composer would be a second tree to build and
 * throw away, and would have to be corrected wherever PyYAML differs.
 */
export class TreeBuilder {
  readonly repeatedKeys: YamlDocument["repeatedKeys"][number][] = [];
  /** The latest quoted text that spans lines: an error right after it means that its closing quote is missing. */
  lastLongQuote: Span | undefined;
  private readonly anchors = new Map<string, { node: YamlNode; size: number } | undefined>();
  private readonly tags: Tags;
  private size = 0;
  private aliasedSize = 0;
  private flowDepth = 0;

  constructor(
    private readonly text: string,
    /** The same text before U+2028 and U+2029 were made line feeds. */
    private readonly exactText: string,
    private readonly dialect: Dialect,
    /** Offsets of the colons whose values were blanked after an error. */
    private readonly brokenValues: ReadonlySet<number>,
  ) {
    this.tags = new Tags(text);
  }

  stream(tokens: readonly CST.Token[]): YamlNode | undefined {
    let document: CST.Document | undefined;
    let root: YamlNode | undefined;
    let directive: CST.Directive | undefined;
    for (const token of tokens) {
      if (token.type === "error" || (token.type === "doc-end" && !document)) throw unexpected(token);
      if (token.type === "doc-end") expectBlank(token.end);
      if (token.type === "directive") {
        this.tags.declare(token);
        directive = token;
      }
      // `yaml` puts an empty document before a `...` that ends none.
      if (token.type !== "document" || (token.start.length === 0 && !token.value)) continue;
      if (document) {
        const marker = token.start.find(({ type }) => type === "doc-start") ?? token;
        throw new SyntaxFault(marker.offset, "A second YAML document starts here, and a file may hold only one.");
      }
      document = token;
      const props = readProps(token.start, "doc-start", token.offset);
      if (props.indicator && !props.hasNewline && token.value?.type.startsWith("block-") && "items" in token.value) {
        throw new SyntaxFault(token.value.offset, "The content starts on the line after ---.");
      }
      if (props.indicator) directive = undefined;
      root = token.value || props.lead ? this.value(token.value, props) : undefined;
      expectBlank(token.end);
    }
    if (directive)
      throw new SyntaxFault(
        directive.offset,
        "A line that starts with % is a YAML directive, and needs a --- line after it.",
      );
    return root;
  }

  private value(token: CST.Token | null | undefined, props: Props): YamlNode {
    const node = this.node(token, props);
    if (!props.tag && (isPlain(node, "=") || isPlain(node, "<<")))
      throw new SyntaxFault(node, "A lone = or << needs quotes.");
    return node;
  }

  private key(token: CST.Token | null | undefined, props: Props): Omit<Pair, "value"> {
    const tag = props.tag && this.tags.nameOf(props.tag);
    const key = this.node(token, tag === "merge" ? { ...props, tag: undefined } : props);
    return { key, merges: tag ? tag === "merge" : isPlain(key, "<<") };
  }

  private node(token: CST.Token | null | undefined, props: Props): YamlNode {
    if (!props.anchor) return this.content(token, props);
    const name = props.anchor.source.slice(1);
    const span = { start: props.anchor.offset, end: props.anchor.offset + name.length + 1 };
    if (!/^[\w-]+$/.test(name) || /[[{]/.test(this.text.charAt(span.end))) {
      throw new SyntaxFault(span, "& starts an anchor, whose name takes letters, digits, - and _. Quote a value.");
    }
    if (this.anchors.has(name)) throw new SyntaxFault(span, `The anchor &${name} is defined twice.`);
    this.anchors.set(name, undefined);
    const sizeBefore = this.size;
    const node = this.content(token, props);
    this.anchors.set(name, { node, size: this.size - sizeBefore });
    return node;
  }

  private content(token: CST.Token | null | undefined, props: Props): YamlNode {
    this.size++;
    const { exactText: text, dialect, tags } = this;
    const context = { text, dialect, tags, inFlow: this.flowDepth > 0, tag: props.tag };
    if (!token) return scalarNode("", "plain", { start: props.end, end: props.end }, context);
    switch (token.type) {
      case "alias":
        return this.alias(token, props);
      case "scalar":
      case "block-scalar":
      case "single-quoted-scalar":
      case "double-quoted-scalar": {
        const node = buildScalar(token, context);
        if (token.type.endsWith("quoted-scalar") && token.source.includes("\n")) this.lastLongQuote = node;
        if (token.type !== "block-scalar") expectBlank(token.end);
        return node;
      }
      case "block-map":
        return this.tags.apply(this.blockMapping(token), props.tag);
      case "block-seq":
        return this.tags.apply(this.blockSequence(token), props.tag);
      case "flow-collection":
        return this.tags.apply(this.flowCollection(token), props.tag);
      default:
        throw unexpected(token);
    }
  }

  private alias(token: CST.FlowScalar, props: Props): YamlNode {
    const span = { start: token.offset, end: token.offset + token.source.length };
    const target = this.anchors.get(token.source.slice(1));
    if (!target && this.anchors.has(token.source.slice(1)))
      throw new SyntaxFault(span, "An alias inside its own anchor makes a value without end.");
    if (!target || props.lead) {
      throw new SyntaxFault(
        span,
        `${quoted(token.source)} is read as an alias, but no anchor above fits. Quote a value.`,
      );
    }
    expectBlank(token.end);
    this.size += target.size;
    this.aliasedSize += target.size;
    if (this.aliasedSize > LIMITS.aliasedValues) {
      throw new SyntaxFault(span, `Aliases expand past task-lint's limit of ${LIMITS.aliasedValues} values.`, "limit");
    }
    return { ...target.node, alias: span };
  }

  private blockMapping(map: CST.BlockMap): MappingNode {
    const pairs: Pair[] = [];
    for (const { start, key: keyToken, sep, value: valueToken } of map.items) {
      const keyProps = readProps(start, "explicit-key-ind", map.offset);
      const isImplicit = !keyProps.indicator;
      if (isImplicit && !keyToken && !keyProps.lead) {
        const stray = sep?.[0] ?? valueToken;
        if (stray) throw new SyntaxFault(stray.offset, stray === valueToken ? MISALIGNED : NO_COLON);
        continue;
      }
      const first = keyProps.indicator ?? keyProps.lead ?? keyToken;
      if (first && (first.type === "block-seq" || ("indent" in first && first.indent !== map.indent))) {
        throw new SyntaxFault(first.offset, MISALIGNED);
      }
      const { key, merges } = this.key(keyToken, keyProps);
      const props = readProps(sep ?? [], "map-value-ind", key.end);
      const colon = props.indicator?.offset;
      const keyStart = keyProps.lead?.offset ?? (key.alias ?? key).start;
      if (
        isImplicit &&
        (colon === undefined || this.text.lastIndexOf("\n", colon) > keyStart || colon > keyStart + 1024)
      ) {
        const message = colon !== undefined && pairs.length === 0 && map.indent > 0 ? NO_COLON_OR_PROSE : NO_COLON;
        throw new SyntaxFault({ start: keyStart, end: lineEnd(this.text, keyStart) }, message);
      }
      const isAstray = colon === undefined ? valueToken : props.indicator?.indent !== map.indent;
      if (!isImplicit && isAstray) throw new SyntaxFault(colon ?? valueToken?.offset ?? keyStart, MISALIGNED);
      if (isImplicit && valueToken?.type === "block-map" && !props.hasNewline) throw this.colonInValue(valueToken);
      const isBroken = colon !== undefined && this.brokenValues.has(colon);
      const value: YamlNode = isBroken ? { kind: "broken", start: colon, end: colon } : this.value(valueToken, props);
      pairs.push({ key, merges, value });
    }
    const first = pairs[0]?.key;
    const last = pairs.at(-1)?.value;
    const start = first ? (first.alias ?? first).start : map.offset;
    return this.mapping(pairs, false, { start, end: last ? (last.alias ?? last).end : map.offset });
  }

  /** A second colon after a key: on the same line it is in the value, and on a later one that line is too deep. */
  private colonInValue({ items: [first], offset }: CST.BlockMap): SyntaxFault {
    if (first?.key?.type.endsWith("quoted-scalar")) this.content(first.key, readProps([], "comma", offset));
    const colon = first?.sep?.find(({ type }) => type === "map-value-ind")?.offset ?? offset;
    const start = lineStart(this.text, colon);
    if (start <= offset) return new SyntaxFault(colon, COLON_IN_VALUE, "value");
    const message = `This line is read as more of the value above. Indent it less, or quote a value that holds ": ".`;
    return new SyntaxFault({ start: start + this.text.slice(start, colon + 1).search(/\S/), end: colon + 1 }, message);
  }

  private blockSequence(sequence: CST.BlockSequence): YamlNode {
    const items: YamlNode[] = [];
    for (const { start, value } of sequence.items) {
      const props = readProps(start, "seq-item-ind", sequence.offset);
      const stray = props.lead ?? value;
      if (props.indicator) items.push(this.value(value, props));
      else if (stray) throw new SyntaxFault(stray.offset, MISALIGNED);
    }
    const last = items.at(-1);
    const end = last ? (last.alias ?? last).end : sequence.offset;
    return { kind: "sequence", items, flow: false, start: sequence.offset, end };
  }

  private flowCollection(flow: CST.FlowCollection): YamlNode {
    const isMapping = flow.start.source === "{";
    const [close, ...rest] = flow.end;
    if (close?.source !== (isMapping ? "}" : "]")) {
      throw new SyntaxFault(
        flow.offset,
        `This ${flow.start.source} is never closed. Quote a value that starts with it.`,
      );
    }
    const pairs: Pair[] = [];
    const items: YamlNode[] = [];
    this.flowDepth++;
    for (const [index, { start, key: keyToken, sep, value: valueToken }] of flow.items.entries()) {
      const props = readProps(start, "explicit-key-ind", flow.offset + 1, true);
      const isEmpty = !props.indicator && !props.lead && !sep && !valueToken;
      if (props.comma && (index === 0 || (isEmpty && index < flow.items.length - 1))) throw unexpected(props.comma);
      if (isEmpty) continue;
      const offset = (props.lead ?? keyToken ?? valueToken)?.offset ?? props.end;
      const hasBlock = [keyToken, valueToken].some((token) => token?.type.startsWith("block-"));
      if (hasBlock || (index > 0 && !props.comma)) {
        throw new SyntaxFault(
          offset,
          "Inside [] or {}, put a comma between items and quote any that holds : , [ or {.",
        );
      }
      if (!isMapping && !sep && !props.indicator) {
        items.push(this.value(valueToken, props));
        continue;
      }
      const { key, merges } = this.key(keyToken, props);
      const valueProps = readProps(sep ?? [], "map-value-ind", key.end);
      const colon = valueProps.indicator?.offset;
      const spansLines = this.text.slice(offset, colon ?? offset).includes("\n");
      const hasKey = props.indicator || ((keyToken || props.lead) && !spansLines);
      if (!hasKey || (valueToken && colon === undefined)) throw new SyntaxFault(offset, NO_COLON);
      const pair = { key, merges, value: this.value(valueToken, valueProps) };
      if (isMapping) pairs.push(pair);
      else items.push(this.mapping([pair], true, { start: offset, end: (pair.value.alias ?? pair.value).end }));
    }
    this.flowDepth--;
    expectBlank(rest);
    const span = { start: flow.offset, end: close.offset + 1 };
    return isMapping ? this.mapping(pairs, true, span) : { kind: "sequence", items, flow: true, ...span };
  }

  private mapping(pairs: readonly Pair[], flow: boolean, { start, end }: Span): MappingNode {
    const own = new Map<string, Entry>();
    let mergeSource: YamlNode | undefined;
    for (const { key, merges, value } of pairs) {
      if (key.kind !== "scalar") {
        throw new SyntaxFault(key, "A list or a mapping cannot be a key. Quote a value that starts with { or [.");
      }
      if (merges && this.dialect === "pyyaml") {
        // A second << replaces the first, like any repeated key.
        mergeSource = value;
        continue;
      }
      const name = key.datum.type === "string" ? key.datum.value : pythonText(key.datum);
      const kept = { key, value };
      const lost = own.get(name);
      if (lost) this.repeatedKeys.push({ lost, kept });
      own.set(name, kept);
    }
    const entries = mergeSource ? new Map([...mergedEntries(mergeSource), ...own]) : own;
    return { kind: "mapping", entries, flow, start, end };
  }
}

interface Pair {
  readonly key: YamlNode;
  /** The key is `<<`. */
  readonly merges: boolean;
  readonly value: YamlNode;
}

function isPlain(node: YamlNode, text: string): boolean {
  return node.kind === "scalar" && node.style === "plain" && node.datum.value === text;
}

/** Lowest priority first: in a list of mappings the first one wins. */
function mergedEntries(value: YamlNode): [string, Entry][] {
  return (value.kind === "sequence" ? value.items.toReversed() : [value]).flatMap((source) => {
    if (source.kind === "broken") return [];
    if (source.kind !== "mapping")
      throw new SyntaxFault(source.alias ?? source, "<< takes a mapping or a list of them.");
    return [...source.entries];
  });
}

import { isCharacterNode, matchesCharacter } from "../../syntax/regex/characters.ts";
import { NAMED_CHARACTER } from "../../syntax/regex/scanner.ts";
import { type Branch, branchesOf, isLookaround, type RegexNode } from "../../syntax/regex/tree.ts";
import { nodeWidth } from "../../syntax/regex/width.ts";
import { defineRule } from "../rule.ts";
import { IF_NOTHING_MATCHES, jsonToolOf, onValidPattern, useOf } from "./patterns.ts";

/** As much as is searched of the JSON. In a longer pattern, many anchors could make the check slow. */
const MAX_LENGTH = 2000;

export const patternVsJson = defineRule({
  id: "pattern-vs-json",
  severity: "error",
  summary: "A pattern cannot match the JSON that a tool's arguments are searched as.",
  docs: {
    why: 'For every tool but Bash, the pattern is searched in the arguments as one line of JSON, such as `{"file_path": "caf\\u00e9.md"}`. That text starts with `{`, ends with `}` and is all ASCII. The rule is silent where another branch can match, or where the part is optional.',
    bad: String.raw`
      success_criteria:
        - { type: command_executed, description: Writes a page., tool_name: Write, command_pattern: '\.md$' }`,
    good: String.raw`
      success_criteria:
        - { type: command_executed, description: Writes a page., tool_name: Write, command_pattern: '\.md"' }`,
  },
  on: {
    regex: onValidPattern((input) => {
      const tool = jsonToolOf(input);
      const node = tool && input.text.length <= MAX_LENGTH && obstacleIn(input.regex.branches, [], []);
      if (!node) return undefined;
      const cause =
        node.kind !== "anchor"
          ? "in which every character outside ASCII is a \\u escape"
          : "^A".includes(node.name)
            ? "which starts with {"
            : "which ends with }";
      const advice =
        node.kind === "anchor" ? 'Match the " beside the value instead.' : "Match the escape, as in \\\\u00e9.";
      return {
        within: node,
        message: `The arguments of ${tool} are searched as JSON, ${cause}, so ${IF_NOTHING_MATCHES[useOf(input)]}. ${advice}`,
      };
    }),
  },
});

/** A node that stops the first branch, if every branch has one. `before` and `after` stand next to the branches. */
function obstacleIn(branches: readonly Branch[], before: Branch, after: Branch): RegexNode | undefined {
  const obstacles = branches.map((branch) => {
    for (const [index, node] of branch.entries()) {
      const found = obstacleAt(node, near(branch, index, -1, before), near(branch, index, 1, after));
      if (found) return found;
    }
    return undefined;
  });
  return obstacles.includes(undefined) ? undefined : obstacles[0];
}

const LOOK_AT = 8;

/** The next few nodes on one side, nearest first. */
function near(branch: Branch, index: number, step: 1 | -1, beyond: Branch): Branch {
  const own =
    step > 0
      ? branch.slice(index + 1, index + 1 + LOOK_AT)
      : branch.slice(Math.max(0, index - LOOK_AT), index).reverse();
  return [...own, ...beyond].slice(0, LOOK_AT);
}

function obstacleAt(node: RegexNode, before: Branch, after: Branch): RegexNode | undefined {
  switch (node.kind) {
    case "literal":
      return node.code > 127 && node.code !== NAMED_CHARACTER ? node : undefined;
    case "set":
      return !node.negated && node.items.every((item) => item.kind === "range" && item.from > 127) ? node : undefined;
    case "anchor":
      if ("^A".includes(node.name)) return mayBeginWith(after, "{") ? undefined : node;
      return !"$Z".includes(node.name) || mayBeginWith(before, "}") ? undefined : node;
    case "repeat":
      return node.min > 0 ? obstacleAt(node.body, [], []) : undefined;
    case "group":
      if (node.type.startsWith("not")) return undefined;
      return isLookaround(node) ? obstacleIn(node.branches, [], []) : obstacleIn(node.branches, before, after);
    default:
      return undefined;
  }
}

/** Whether the brace can be the first character that the nodes take. For `}` they run backwards. */
function mayBeginWith(nodes: Branch, brace: "{" | "}"): boolean {
  const end = nodes.findIndex((node) => nodeWidth(node).min > 0);
  return end < 0 || nodes.slice(0, end + 1).some((node) => mayTakeFirst(node, brace));
}

function mayTakeFirst(node: RegexNode, brace: "{" | "}"): boolean {
  if (isCharacterNode(node)) return matchesCharacter(node, brace.charCodeAt(0));
  if (node.kind === "backreference") return true;
  if (isLookaround(node)) return false;
  return branchesOf(node).some((branch) => mayBeginWith(brace === "{" ? branch : branch.toReversed(), brace));
}

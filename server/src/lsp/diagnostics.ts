import { type Diagnostic, DiagnosticSeverity, DiagnosticTag, type Range } from "vscode-languageserver";
import { BOM, type Position } from "../base/text.ts";
import type { Finding } from "../lint/finding.ts";
import { isRealFile, type Location } from "../project/location.ts";
import type { ClientAbilities } from "./client-abilities.ts";
import type { EditorFiles } from "./editor-files.ts";
import { isFinding, type Mark } from "./marks.ts";

const SEVERITY = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
} as const;

/** Rules whose text could be deleted and nothing would change. Editors fade it. */
const IDLE_TEXT_RULES = ["unused-ignore", "setting-has-no-effect", "harness-pinned"];

export function toDiagnostic(mark: Mark, files: EditorFiles, client: ClientAbilities): Diagnostic {
  const tags = isFinding(mark) ? tagsOf(mark).filter((tag) => client.diagnosticTags.includes(tag)) : [];
  const relatedInformation = mark.related.map((place) => {
    // The packaged default is no file that the editor could open.
    const [at, message] = isRealFile(place.file) ? [place, place.message] : [mark, `${place.file}: ${place.message}`];
    return { location: { uri: files.uriOf(at.file), range: rangeOf(at, files) }, message };
  });
  return {
    range: rangeOf(mark, files),
    severity: SEVERITY[mark.severity],
    source: "task-lint",
    message: mark.message,
    ...(isFinding(mark) && { code: mark.rule }),
    ...(tags.length > 0 && { tags }),
    ...(client.hasRelatedPlaces && relatedInformation.length > 0 && { relatedInformation }),
  };
}

export function rangeOf({ file, start, end }: Omit<Location, "key">, files: EditorFiles): Range {
  const document = files.documentAt(file);
  // Most editors hide a BOM. One that sends it counts it as a character.
  const shift = document?.getText().startsWith(BOM) ? 1 : 0;
  const convert = ({ line, column }: Position): Range["start"] => ({
    line: line - 1,
    character: column - 1 + (line === 1 ? shift : 0),
  });
  return { start: convert(start), end: convert(end) };
}

function tagsOf({ rule, effect }: Finding): DiagnosticTag[] {
  if (rule === "removed-key") return [DiagnosticTag.Deprecated];
  return effect === "ignored" || IDLE_TEXT_RULES.includes(rule) ? [DiagnosticTag.Unnecessary] : [];
}

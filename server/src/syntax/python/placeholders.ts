// Marks the places in an inline program or a path where the shell puts in a value. To Python's parser a mark is part of a name.

const PLACEHOLDER = /\uE000(\w*)\uE001/g;

/** The name is empty for what is no plain variable. */
export function placeholderFor(variable: string): string {
  return `\uE000${variable}\uE001`;
}

export function hasPlaceholder(text: string): boolean {
  return text.includes("\uE000");
}

/** Undefined where a value is not known. */
export function filledIn(text: string, lookUp: (variable: string) => string | null | undefined): string | undefined {
  let isKnown = true;
  const filled = text.replace(PLACEHOLDER, (_, name: string) => {
    const value = name === "" ? undefined : lookUp(name);
    isKnown &&= typeof value === "string";
    return value ?? "";
  });
  return isKnown ? filled : undefined;
}

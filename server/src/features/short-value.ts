/** A value on one line, cut short. */
export function shortValue(value: unknown, room = 80): string {
  const isWords = Array.isArray(value) && value.length > 0 && value.every((item) => typeof item === "string");
  const text = isWords ? value.join(", ") : typeof value === "object" || value === "" ? JSON.stringify(value) : value;
  const characters = [
    ...String(text)
      .slice(0, 4 * room)
      .trim()
      .replace(/\s+/g, " "),
  ];
  return characters.length > room ? `${characters.slice(0, room - 3).join("")}...` : characters.join("");
}

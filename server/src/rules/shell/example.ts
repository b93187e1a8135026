/** The docs' example of one run_command criterion. `more` are further lines of it. */
export function checkThat(command: string, ...more: string[]): string {
  const lines = ["description: The work is right.", `command: |-\n      ${command}`, ...more];
  return `success_criteria:\n  - type: run_command\n${lines.map((line) => `    ${line}\n`).join("")}`;
}

/** The job cannot be done as asked. The message is for the user and names the cause. */
export class UsageError extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The job cannot be done as asked. The message is for the user and names the cause. */
export class UsageError extends Error {}

/** A file that governs others, such as a pin or a baseline, cannot be used. An editor marks it. */
export class FileError extends UsageError {
  constructor(
    readonly file: string,
    message: string,
    readonly line?: number,
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For work that can be done without, or whose failure is met again and explained elsewhere. */
export function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** The same for bad input only, so that a bug still shows. */
export function unlessRefused<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}

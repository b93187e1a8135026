import { setImmediate, setTimeout } from "node:timers/promises";

const SLICE_MS = 2;
/** Reading a message and writing the answer take several turns of the event loop, and a slice would delay each. */
const GIVE_WAY_MS = 25;
/** Longer than the gap between two keystrokes. */
const LULL_MS = 300;

/** Lets long work share the thread with typing. */
export class Pacer {
  private sliceEnd = 0;
  private lastBusy = -Infinity;

  /** The user has just edited, or waits for an answer. */
  giveWay(): void {
    this.sliceEnd = 0;
    this.lastBusy = performance.now();
  }

  /** A loop awaits this between its steps. */
  async pause(): Promise<void> {
    if (performance.now() >= this.sliceEnd) await this.awaitQuiet(GIVE_WAY_MS);
  }

  /** For a step that cannot be sliced. */
  awaitLull(): Promise<void> {
    return this.awaitQuiet(LULL_MS);
  }

  private async awaitQuiet(duration: number): Promise<void> {
    await setImmediate();
    const rest = (): number => this.lastBusy + duration - performance.now();
    for (let wait = rest(); wait > 0; wait = rest()) await setTimeout(wait);
    this.sliceEnd = performance.now() + SLICE_MS;
  }
}

// Lets long work share the thread with typing.

import { setImmediate, setTimeout } from "node:timers/promises";

const SLICE_MS = 1;
/** Reading a message and writing its answer take several turns of the event loop, and a slice would delay each. */
const GIVE_WAY_MS = 5;
/** Shorter than the gap between two keystrokes. Work that began later could be in the way of the next one. */
const BETWEEN_KEYS_MS = 60;
/** Longer than the gap between two keystrokes. */
const LULL_MS = 300;

export class Pacer {
  private sliceEnd = 0;
  private busyUntil = 0;
  private lastTyped = -Infinity;

  /** A message is on its way in or out. */
  giveWay(milliseconds = GIVE_WAY_MS): void {
    this.sliceEnd = 0;
    this.busyUntil = Math.max(this.busyUntil, performance.now() + milliseconds);
  }

  /** There has just been an edit or a request at the cursor, and more are likely to follow. */
  noteTyping(): void {
    this.giveWay();
    this.lastTyped = performance.now();
  }

  get isSliceOver(): boolean {
    return performance.now() >= this.sliceEnd;
  }

  /** A loop awaits this between its steps. */
  async pause(): Promise<void> {
    if (!this.isSliceOver) return;
    await (performance.now() < this.lastTyped + BETWEEN_KEYS_MS
      ? this.waitUntil(() => this.busyUntil)
      : this.awaitLull());
  }

  /** For a step that cannot be sliced. */
  awaitLull(): Promise<void> {
    return this.waitUntil(() => Math.max(this.busyUntil, this.lastTyped + LULL_MS));
  }

  /** The time may move on during the wait. */
  private async waitUntil(time: () => number): Promise<void> {
    await setImmediate();
    const rest = (): number => time() - performance.now();
    for (let wait = rest(); wait > 0; wait = rest()) await setTimeout(wait);
    this.sliceEnd = performance.now() + SLICE_MS;
  }
}

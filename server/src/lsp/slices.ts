import { setImmediate, setTimeout } from "node:timers/promises";

const SLICE_MS = 2;
/** Reading a message and writing the answer take several turns of the event loop, and a slice would delay each. */
const GIVE_WAY_MS = 25;

/** Lets long work share the thread with typing: a loop awaits `pause` between its steps. */
export class Slices {
  private sliceEnd = 0;
  private resumeAt = 0;

  giveWay(): void {
    this.sliceEnd = 0;
    this.resumeAt = performance.now() + GIVE_WAY_MS;
  }

  async pause(): Promise<void> {
    if (performance.now() < this.sliceEnd) return;
    await setImmediate();
    while (performance.now() < this.resumeAt) await setTimeout(this.resumeAt - performance.now());
    this.sliceEnd = performance.now() + SLICE_MS;
  }
}

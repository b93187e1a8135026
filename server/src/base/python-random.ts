const WORDS = 624;
const SHIFT = 397;

/** Python's `random.Random(seed)`: the Mersenne Twister, with Python's way of seeding it and drawing from it. */
export class PythonRandom {
  private readonly state = new Uint32Array(WORDS);
  private position = 0;

  constructor(seed: bigint) {
    const key: number[] = [];
    for (let rest = seed < 0n ? -seed : seed; key.length === 0 || rest > 0n; rest >>= 32n)
      key.push(Number(rest & 0xffffffffn));
    const { state } = this;
    const scrambled = (index: number, factor: number): number =>
      Math.imul(this.word(index - 1) ^ (this.word(index - 1) >>> 30), factor);
    state[0] = 19650218;
    for (let index = 1; index < WORDS; index++) state[index] = scrambled(index, 1812433253) + index;
    let index = 1;
    const stir = (factor: number, addend: number): void => {
      state[index] = (this.word(index) ^ scrambled(index, factor)) + addend;
      if (++index < WORDS) return;
      state[0] = this.word(WORDS - 1);
      index = 1;
    };
    for (let step = 0; step < Math.max(WORDS, key.length); step++)
      stir(1664525, (key[step % key.length] ?? 0) + (step % key.length));
    for (let step = 1; step < WORDS; step++) stir(1566083941, -index);
    state[0] = 0x80000000;
  }

  /** `sample(items, count)`. Python picks one of two methods by size, and they draw different items. */
  sample<T>(items: readonly T[], count: number): T[] {
    const smallSize = 21 + (count > 5 ? 4 ** Math.ceil(Math.log(count * 3) / Math.log(4)) : 0);
    if (items.length > smallSize) {
      const chosen = new Set<number>();
      while (chosen.size < count) chosen.add(this.below(items.length));
      return [...chosen].map((index) => items[index] as T);
    }
    const pool = [...items];
    return Array.from({ length: count }, () => {
      const index = this.below(pool.length);
      const item = pool[index] as T;
      pool[index] = pool.at(-1) as T;
      pool.pop();
      return item;
    });
  }

  private below(limit: number): number {
    for (;;) {
      const drawn = this.next() >>> Math.clz32(limit);
      if (drawn < limit) return drawn;
    }
  }

  private next(): number {
    const index = this.position++ % WORDS;
    const joined = (this.word(index) & 0x80000000) | (this.word(index + 1) & 0x7fffffff);
    let word = this.word(index + SHIFT) ^ (joined >>> 1) ^ (joined & 1 ? 0x9908b0df : 0);
    this.state[index] = word;
    word ^= word >>> 11;
    word ^= (word << 7) & 0x9d2c5680;
    word ^= (word << 15) & 0xefc60000;
    return (word ^ (word >>> 18)) >>> 0;
  }

  private word(index: number): number {
    return this.state[index % WORDS] ?? 0;
  }
}

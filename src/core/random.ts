/** The only way that logic gets unpredictable values. */
export interface Random {
  bytes(count: number): Uint8Array;
}

export const secureRandom: Random = {
  bytes: (count) => crypto.getRandomValues(new Uint8Array(count)),
};

/** A repeatable stream for tests (Chris Doty-Humphrey's small fast counter generator). Not for secrets. */
export function seededRandom(seed: number): Random {
  let a = 0;
  let b = seed | 0;
  let c = Math.floor(seed / 2 ** 32) | 0;
  let counter = 1;
  const next = (): number => {
    const result = (a + b + counter++) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + result) | 0;
    return result;
  };
  // The first outputs still resemble the seed.
  for (let round = 0; round < 12; round++) next();
  return { bytes: (count) => Uint8Array.from({ length: count }, () => next() >>> 24) };
}

export function randomHex(random: Random, byteCount: number): string {
  return Array.from(random.bytes(byteCount), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** A number from 0 up to, but not including, 1. */
export function randomFraction(random: Random): number {
  return random.bytes(4).reduce((fraction, byte) => (fraction + byte) / 256, 0);
}

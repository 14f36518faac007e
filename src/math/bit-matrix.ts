/** A matrix of zeros and ones, 32 to a word, each row starting a new word. Plain data, so it travels as JSON. */
export interface BitMatrix {
  readonly rows: number;
  readonly columns: number;
  readonly words: number[];
}

export function wordsPerRow(matrix: Pick<BitMatrix, 'columns'>): number {
  return (matrix.columns + 31) >>> 5;
}

export function zeroBits(rows: number, columns: number): BitMatrix {
  return { rows, columns, words: new Array<number>(rows * wordsPerRow({ columns })).fill(0) };
}

export function getBit(matrix: BitMatrix, row: number, column: number): boolean {
  return (matrix.words[row * wordsPerRow(matrix) + (column >>> 5)] & (1 << column)) !== 0;
}

export function setBit(matrix: BitMatrix, row: number, column: number): void {
  matrix.words[row * wordsPerRow(matrix) + (column >>> 5)] |= 1 << column;
}

/** The columns where a row holds a one, in order. */
export function onesInRow(matrix: BitMatrix, row: number): number[] {
  const width = wordsPerRow(matrix);
  const columns: number[] = [];
  for (let w = 0; w < width; w++) {
    for (let word = matrix.words[row * width + w]; word !== 0; word &= word - 1) {
      columns.push(32 * w + 31 - Math.clz32(word & -word));
    }
  }
  return columns;
}

export function countOnes(matrix: BitMatrix): number {
  let count = 0;
  for (let word of matrix.words) {
    word -= (word >>> 1) & 0x55555555;
    word = (word & 0x33333333) + ((word >>> 2) & 0x33333333);
    count += Math.imul((word + (word >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
  }
  return count;
}

/** Transposes 32 × 32 tiles by swapping ever smaller quadrants, so the cost does not grow with the number of ones. */
export function transposeBits(matrix: BitMatrix): BitMatrix {
  const result = zeroBits(matrix.columns, matrix.rows);
  const [width, resultWidth] = [wordsPerRow(matrix), wordsPerRow(result)];
  const tile = new Int32Array(32);
  for (let top = 0; top < matrix.rows; top += 32) {
    for (let w = 0; w < width; w++) {
      let any = 0;
      for (let k = 0; k < 32; k++) any |= tile[k] = top + k < matrix.rows ? matrix.words[(top + k) * width + w] : 0;
      if (any === 0) continue;
      for (let size = 16, mask = 0xffff; size > 0; size >>= 1, mask ^= mask << size) {
        for (let k = 0; k < 32; k = (k + size + 1) & ~size) {
          const swapped = ((tile[k] >>> size) ^ tile[k + size]) & mask;
          tile[k] ^= swapped << size;
          tile[k + size] ^= swapped;
        }
      }
      const height = Math.min(32, matrix.columns - 32 * w);
      for (let k = 0; k < height; k++) result.words[(32 * w + k) * resultWidth + (top >>> 5)] = tile[k];
    }
  }
  return result;
}

export function bitsFromRows(rows: readonly ArrayLike<number>[], columns = rows[0]?.length ?? 0): BitMatrix {
  const matrix = zeroBits(rows.length, columns);
  rows.forEach((entries, row) => {
    for (let column = 0; column < columns; column++) if (entries[column] !== 0) setBit(matrix, row, column);
  });
  return matrix;
}

export function bitsToRows(matrix: BitMatrix): number[][] {
  return Array.from({ length: matrix.rows }, (_, row) => {
    const entries = new Array<number>(matrix.columns).fill(0);
    for (const column of onesInRow(matrix, row)) entries[column] = 1;
    return entries;
  });
}

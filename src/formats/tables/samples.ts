import type { NumericArray } from '../arrays/numeric-array.js';
import { findLayout } from './layout.js';
import { NumberReader } from './numbers.js';
import { DelimitedText } from './rows.js';

const ROWS_FOR_LAYOUT = 200;

/** A table with one sample a row. Rows become numbers as they are read, so their text is never held twice. */
export function readSamples(text: string, file: string): NumericArray {
  const table = new DelimitedText(text, file);
  const layout = findLayout(table, table.rows(ROWS_FOR_LAYOUT), 'samples');
  const reader = new NumberReader(table, layout);
  const width = layout.columns.length;
  // Each number takes a character and a separator, which bounds the array however many lines are empty.
  const data = new Float64Array(Math.min(table.lineCount * width, (text.length >> 1) + 1));
  let count = 0;
  table.forEachRow((row) => {
    if (reader.isData(row)) for (const decimal of reader.read(row)) data[count++] = Number(decimal);
    return true;
  });
  reader.checkDecimalMarks();
  const { columnNames, startsLikeHeader, notes } = layout;
  return { shape: [count / width, width], data: data.subarray(0, count), columnNames, startsLikeHeader, notes };
}

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { loadMatrix } from '../../../src/formats/graphs/load-matrix.js';
import { readSamples } from '../../../src/formats/tables/samples.js';
import { writeNpy } from '../../../src/formats/arrays/npy.js';
import { readArray } from '../../../src/workspace/read-array.js';
import { fixture, fixturesIn, source } from '../read.js';

const rowsOf = (entries, columns) =>
  Array.from({ length: entries.length / columns }, (_, i) => [...entries.slice(i * columns, (i + 1) * columns)]);
const samples = (text) => {
  const { data, shape } = readSamples(text, 'z.csv');
  return rowsOf(data, shape[1]);
};
const loaded = (content, name = 'w.csv') => {
  const { entries, columns } = loadMatrix(source(name, content), undefined);
  return rowsOf(
    entries.map((entry) => entry.toFraction()),
    columns,
  )
    .map((row) => row.join(' '))
    .join('; ');
};

describe('samples', () => {
  test.each(fixturesIn('samples'))('%s as pandas or numpy wrote it', async (name) => {
    const { shape, data, columnNames } = await readArray(fixture(name));
    expect([shape, [...data]]).toEqual([
      [4, 3],
      [0.5, -1.25, 3, 2, 0.125, -4.5, 1e-3, 7, 0, -2.75, 1, 6.5],
    ]);
    if (name.includes('named')) expect(columnNames).toEqual(['x pos', 'größe', 'a/b']);
  });

  test.each([
    ["R's write.csv", '"","V1","V2"\n"1",0.5,2\n"2",-1,3\n'],
    ["R's write.table", '"a" "b"\n"1" 0.5 2\n"2" -1 3\n'],
    ['a padded title and empty rows', 'Results of run 3;\n;\na;b\n0,5;2\n;\n-1;3\n\n'],
    ['a title with a comma', 'Latents, seed 1\n\na,b\n0.5,2\n-1,3\n'],
    ['a title and no header', 'Latents of run 3\n0.5 2\n-1 3\n'],
    ['a title that is as wide as the table', 'Learned latents\na b\n0.5 2\n-1 3\n'],
    ['empty margins', ',,,\n,a,b,\n,0.5,2,\n,-1,3,\n'],
    ["Excel's separator line", 'sep=|\na|b\n0.5|2\n−1|3\n'],
    ['spaces after commas', '"a", "b"\n0.5, 2\n-1, 3'],
    ['a frame that was read and saved again', ',Unnamed: 0,0,1\n0,0,0.5,2\n1,1,-1,3\n'],
    ['reset_index', ',index,a,b\n0,7,0.5,2\n1,3,-1,3\n'],
    ['an index of two levels', ',,0,1\n0,0,0.5,2\n0,1,-1,3\n'],
    ['old Mac line ends', '0.5,2\r-1,3\r'],
    ['columns named like truth values', 'T,F\n0.5,2\n-1,3\n'],
  ])('%s', (_, text) => {
    expect(samples(text)).toEqual([
      [0.5, 2],
      [-1, 3],
    ]);
  });

  test('a column of words is left out, and that is said', () => {
    const { shape, notes } = readSamples('shape,x,note\nsquare,0.5,ok\nsquare,2,\n', 'z.csv');
    expect([shape, notes]).toEqual([
      [2, 1],
      [1, 3].map((k) => expect.stringContaining(`Column ${k} of z.csv holds labels`)),
    ]);
    expect(() => samples('x;y\n1.200,5;2\n3.100,5;4\n')).toThrow(/line 2, column 1/);
  });

  test('row numbers beside whole numbers are left out, and that is said', () => {
    const { shape, notes } = readSamples(Array.from({ length: 12 }, (_, i) => `${i},${i % 3},1\n`).join(''), 'z.csv');
    expect([shape, notes]).toEqual([[12, 2], [expect.stringContaining('only counts its rows')]]);
  });

  test("a column called 'row' that repeats is a latent", () => {
    expect(readSamples('row,col\n1,4\n1,5\n2,4\n', 'z.csv').columnNames).toEqual(['row', 'col']);
  });

  test('1, 2 above fractions may be a header', () => {
    expect(readSamples('1,2\n0.5,2.5\n1.5,3.5\n', 'z.csv').startsLikeHeader).toBe(true);
    expect(readSamples('1,2\n5,2\n1,3\n', 'z.csv').startsLikeHeader).toBe(false);
  });

  test('one column', () => {
    expect(samples('z\n0.5\n2\n')).toEqual([[0.5], [2]]);
    expect(samples('0\n0.5\n2.0\n')).toEqual([[0.5], [2]]);
    expect(samples('0\n1\n2\n')).toEqual([[0], [1], [2]]);
  });

  test.each([
    ['a,b\n1,2\n3,NaN\n', /z\.csv, line 3, column 2: 'NaN' is missing or not finite/],
    ['1,NA\n3,4\n', /line 1, column 2/],
    ['1,oops,2\n3,4,5\n', /line 1, column 2: 'oops' is not a number/],
    ['1,2\n#N/A,4\n5,6\n', /line 2, column 1/],
    ['a,b\n1,\n3,4\n', /line 2, column 2: the cell is empty/],
    [',0.5,2.5\n1.5,2.5,3.5\n', /line 1, column 1: the cell is empty/],
    ['1,2\n3\n5,6\n', /line 2: this row has 1 cell, and the first has 2/],
    ['1,2\n3,4,5\n5,6\n', /line 2: this row has 3 cells/],
    ['1;1,234\n0.5;2\n', /'1,234' could mark decimals or thousands, since line 2 has '0.5'/],
    ['1,"1,234"\n5,2\n', /decimals or thousands/],
    ['"a\nb",c\n1,2\n3,"4\n', /line 4: a quotation mark/],
    ['a,b\n', /no rows of numbers/],
  ])('%j is refused with its place', (text, message) => {
    expect(() => samples(text)).toThrow(message);
  });

  test('any table reads back in any dialect', () => {
    const table = fc.integer({ min: 2, max: 5 }).chain((width) =>
      fc.array(
        fc.array(
          fc.integer({ min: -9999, max: 9999 }).map((n) => (n + 0.5) / 8),
          { minLength: width, maxLength: width },
        ),
        { minLength: 2, maxLength: 6 },
      ),
    );
    const dialect = fc.record({
      separator: fc.constantFrom(',', ';', '\t', ' ', '|'),
      comma: fc.boolean(),
      header: fc.boolean(),
      index: fc.boolean(),
      title: fc.constantFrom('', 'Latents\n', 'The learned latents of the third run, again\n\n'),
      end: fc.constantFrom('\n', '\r\n', '\n\n'),
    });
    fc.assert(
      fc.property(table, dialect, (rows, { separator, comma, header, index, title, end }) => {
        const cell = (value) =>
          (!comma ? String(value) : separator === ',' ? `"${value}"` : String(value)).replace('.', comma ? ',' : '.');
        const lines = rows.map((row, i) => [...(index ? [`s${i}`] : []), ...row.map(cell)]);
        if (header) lines.unshift([...(index ? ['""'] : []), ...rows[0].map((_, j) => `z${j}`)]);
        expect(samples(title + lines.map((line) => line.join(separator) + end).join(''))).toEqual(rows);
      }),
      { numRuns: 500 },
    );
  });
});

describe('load', () => {
  test('decimals stay exact, past what a double holds', () => {
    expect(loaded('0,1;1,000e-30\n0,30000000000000000001;TRUE')).toBe(
      `1/10 1/1${'0'.repeat(30)}; 30000000000000000001/1${'0'.repeat(20)} 1`,
    );
  });

  test('a float32 is the decimal that was meant, and a vector is one column', () => {
    expect(loaded(writeNpy({ shape: [2], data: Float32Array.of(0.1, -3) }), 'w.npy')).toBe('1/10; -3');
  });

  test.each([
    ['0,1\n1,0\n', '0 1; 1 0'],
    ['0,1\n1,0\n1,1\n', '0 1; 1 0; 1 1'],
    ['0,1\n0.5,2.5\n', '0 1; 1/2 5/2'],
    ['1,2\n3,4\n5,6\n', '1 2; 3 4; 5 6'],
    ['1,2\n1,0\n0,1\n', '1 2; 1 0; 0 1'],
    ['1,2,3\n4,5,6\n', '1 2 3; 4 5 6'],
    ['1,2,3\n0.5,0.5,0.5\n', '1 2 3; 1/2 1/2 1/2'],
    ['0,1,2\n1.0,0.5,2.0\n', '1 1/2 2'],
    ['0,1.0,0.0\n1,1.0,1.0\n', '1 0; 1 1'],
    ['0,True\n1,False\n2,True\n', '1; 0; 1'],
    [',0,1\n0,3,4\n1,5,6\n', '3 4; 5 6'],
  ])('%j is not mistaken for a header or an edge list', (text, matrix) => {
    expect(loaded(text)).toBe(matrix);
  });

  test('a graph file is its matrix with row = child, and keeps its names', () => {
    const matrix = loadMatrix(source('g.dot', 'digraph { a -> b; c }'), undefined);
    expect([matrix.rowNames, matrix.columnNames]).toEqual([
      ['a', 'b', 'c'],
      ['a', 'b', 'c'],
    ]);
    expect(loaded('digraph { a -> b; c }', 'g.dot')).toBe('0 0 0; 1 0 0; 0 0 0');
    expect(loaded('dag { u [exposure] u -> { x y } z }', 'g.dag')).toBe('1; 1; 0');
  });

  test.each([
    ['0,1,2\n3,4,5\n', /could be pandas' header or a row/],
    ['0,1,0\n1,1,1\n2,0,1\n3,0,0\n', /could be pandas' row numbers/],
    ['0,0.5\n1,0.25\n2,1.5\n', /could be pandas' row numbers/],
    ['1,1e999999\n', /row 1, column 2: '1e999999' is not a finite number/],
    ['from,to,p\na,b,0.7\n', /--threshold.*untangle import/],
    ['digraph { u [shape=box]; u -> x -> x }', /more than one matrix/],
    [Buffer.from('gr\xf6\xdfe,b\n1,2', 'latin1'), /not UTF-8.*CSV UTF-8/],
  ])('%j is refused', (text, message) => {
    expect(() => loaded(text)).toThrow(message);
  });
});

import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { matrixCsv, matrixLatex } from '../../src/pictures/matrix-text.js';

const withNames = (names: string[]) => ({ rows: names, columns: names, values: names.map(() => names.map(() => -1)) });

test('a CSV file keeps awkward names and negative numbers', () => {
  const names = ['px[1, 2]', 'say "hi"', 'größe'];
  const { data } = Papa.parse(matrixCsv(withNames(names)), { skipEmptyLines: true });
  expect(data).toEqual([['', ...names], ...names.map((name) => [name, '-1', '-1', '-1'])]);
});

test.each(['=1+1', '+x', '-x', '@SUM(A1)', ' =1+1', '\t=1', '=a\nb'])('%j is no formula in a CSV file', (name) => {
  const { data } = Papa.parse(matrixCsv(withNames([name])), { skipEmptyLines: true, delimiter: ',' });
  expect(data).toEqual([
    ['', `'${name}`],
    [`'${name}`, '-1'],
  ]);
});

test('a LaTeX table has names as text and numbers as formulas', () => {
  const table = {
    rows: ['θ_1', '\\input{x} 5% & ^^5c'],
    columns: ['z[1]', '#$~'],
    values: [
      [0, -1.5e-9],
      [1, 2 / 3],
    ],
  };
  expect(matrixLatex(table)).toBe(String.raw`\begin{tabular}{l|rr}
   & \texttt{z[1]} & \texttt{\symbol{35}\symbol{36}\symbol{126}} \\
  \hline
  \texttt{$\theta$\symbol{95}1} & $0$ & $-1.5 \times 10^{-9}$ \\
  \texttt{\symbol{92}input\symbol{123}x\symbol{125} 5\symbol{37} \symbol{38} \symbol{94}\symbol{94}5c} & $1$ & $0.6667$ \\
\end{tabular}
`);
});

// A matrix for a spreadsheet or a paper. Names stay text in both.
import Papa from 'papaparse';

export interface MatrixTable {
  readonly rows: readonly string[];
  readonly columns: readonly string[];
  readonly values: readonly (readonly number[])[];
}

/** With a header row and a first column of names, as pandas writes it. */
export function matrixCsv({ rows, columns, values }: MatrixTable): string {
  return csvText([['', ...columns], ...values.map((entries, row) => [rows[row], ...entries])]);
}

export function csvText(lines: (string | number | null)[][]): string {
  // A spreadsheet would run a name that starts like a formula; a leading apostrophe makes it text.
  return `${Papa.unparse(lines, { escapeFormulae: /^(\s*[=+\-@]|[\t\r])/, newline: '\n' })}\n`;
}

/** A `tabular` that needs no package. */
export function matrixLatex({ rows, columns, values }: MatrixTable): string {
  const line = (cells: readonly string[]) => `  ${cells.join(' & ')} \\\\`;
  return [
    `\\begin{tabular}{l|${'r'.repeat(columns.length)}}`,
    line(['', ...columns.map(latexName)]),
    '  \\hline',
    ...values.map((entries, row) => line([latexName(rows[row]), ...entries.map(latexNumber)])),
    '\\end{tabular}\n',
  ].join('\n');
}

const GREEK = new Map(
  Object.entries({
    ...{ α: 'alpha', β: 'beta', γ: 'gamma', δ: 'delta', ε: 'varepsilon', ζ: 'zeta', η: 'eta', θ: 'theta', ι: 'iota' },
    ...{ κ: 'kappa', λ: 'lambda', μ: 'mu', ν: 'nu', ξ: 'xi', π: 'pi', ρ: 'rho', σ: 'sigma', τ: 'tau', υ: 'upsilon' },
    ...{ φ: 'varphi', χ: 'chi', ψ: 'psi', ω: 'omega', Γ: 'Gamma', Δ: 'Delta', Θ: 'Theta', Λ: 'Lambda', Ξ: 'Xi' },
    ...{ Π: 'Pi', Σ: 'Sigma', Υ: 'Upsilon', Φ: 'Phi', Ψ: 'Psi', Ω: 'Omega' },
  }),
);

/** The typewriter font has every ASCII sign at its own code. pdfLaTeX has Greek letters only in formulas. */
export function latexName(name: string): string {
  const text = name
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .replace(/[\\{}$&#^_%~]/g, (sign) => `\\symbol{${sign.charCodeAt(0)}}`)
    .replace(/\p{sc=Greek}/gu, (letter) => (GREEK.has(letter) ? `$\\${GREEK.get(letter)}$` : letter));
  return `\\texttt{${text}}`;
}

function latexNumber(value: number): string {
  const text = String(Number.isInteger(value) ? value : Number(value.toPrecision(4)));
  return `$${text.replace(/e\+?(-?\d+)/, ' \\times 10^{$1}')}$`;
}

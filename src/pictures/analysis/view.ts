import type { Diagnostic, Report } from '../../analysis/report.js';
import type { Figure } from '../figure.js';
import type { Markup } from '../markup.js';

export interface Shown {
  readonly report: Report;
  /** Slow verdicts are still being worked out. */
  readonly pending?: boolean;
  /** The error that the text has gained since this report. */
  readonly staleBecause?: Diagnostic;
}

/** The reader's choices. */
export interface View {
  /** Whether matrices list latents block by block, rather than as declared. */
  readonly byBlock: boolean;
  /** In a large model: the latent whose surroundings are drawn in full. */
  readonly focus?: string;
}

export interface AnalysisFigure extends Figure {
  /** What a cell of `matrix` means. */
  readonly describe?: (row: number, column: number) => string;
  /** Where the cells are edges, which can be toggled. */
  readonly edges?: 'time' | 'action';
}

/** Gives a figure's markup, and keeps the figure so that it can be explained and exported. */
export type Draw = (figure: AnalysisFigure) => Markup;

/** The most nodes that a graph has in one column. Beyond it, nodes are collapsed. */
export const MOST_NODES = 30;

// A run's graph beside the true one: time edges and then action edges, in one matrix.
import type { Graphs } from '../../learning/estimator.js';
import type { RunRecord, RunState } from '../../learning/runs/run-files.js';
import { learnedNames } from '../../learning/runs/run-words.js';
import { bitsFromRows } from '../../math/bit-matrix.js';
import { range } from '../../math/partition.js';
import type { Figure } from '../figure.js';
import { matrixPicture, type CellMark } from '../matrix-picture.js';
import { COLOURS } from '../palette.js';

export function graphFigures(state: RunState): Figure[] {
  const learned = learnedFigure(state);
  const { model } = state.record;
  if (!learned || !model) return learned ? [learned] : [];
  const truth = { id: 'true-graph', title: 'True graph', caption: `From ${model.file}. The estimator never sees it.` };
  return [learned, figure(truth, state.record, model.latents, joined(state.record, model), true)];
}

/** Where the truth is known, each learned latent takes the place of the true one that it is matched to. */
export function learnedFigure({ record, progress, result }: RunState): Figure | undefined {
  const finished = result?.status === 'finished' ? result : undefined;
  const graph = finished?.graph;
  const shown = graph?.found ? graph : graph ? graph.edgeCount && graph.strengths : progress?.strengths;
  if (!shown) return undefined;
  const { latents } = record.settings;
  const permutation = finished?.scores?.permutation ?? progress?.permutation ?? [];
  const matched = permutation.flatMap((column) => (column === null ? [] : column - 1));
  const order = [...new Set([...matched, ...range(latents)])];
  const names = order.map((i) => learnedNames(latents)[i]);
  const values = joined(record, shown, order);

  const ordering = record.model && matched.length > 0 ? ' Latents are in the order of their true matches.' : '';
  if (!graph?.found) {
    const [title, caption] = graph
      ? ['Edge strengths: not a finding', 'The fit is poor, so do not rely on these.']
      : ['Edge strengths so far', 'From 0 to 1. An edge counts from 0.5.'];
    return figure({ id: 'edge-strengths', title, caption: caption + ordering }, record, names, values, false);
  }
  const truth =
    record.model && matched.length === latents && permutation.length === latents && joined(record, record.model);
  const marks = values.flatMap((entries, row) =>
    entries.flatMap((value, column): CellMark[] =>
      truth && truth[row][column] !== value ? [{ row, column, shape: 'cross' }] : [],
    ),
  );
  const caption = `A filled cell is an edge.${ordering}${marks.length > 0 ? ' Crosses mark the errors.' : ''}`;
  return figure({ id: 'learned-graph', title: 'Learned graph', caption }, record, names, values, true, marks);
}

function joined({ data }: RunRecord, { time, action }: Graphs, order = range(time.length)): number[][] {
  return order.map((i) => [...(data.steps > 1 ? order.map((j) => time[i][j]) : []), ...action[i]]);
}

function figure(
  words: { id: string; title: string; caption: string },
  { data, actions }: RunRecord,
  rows: readonly string[],
  entries: number[][],
  isBinary: boolean,
  marks?: CellMark[],
): Figure {
  const timeColumns = data.steps > 1 ? rows : [];
  const columns = [...timeColumns, ...actions.flatMap(({ names }) => names)];
  const matrix = { rows, columns, values: isBinary ? bitsFromRows(entries) : entries };
  const picture = matrixPicture({
    ...matrix,
    description: `${words.title}. ${words.caption}`,
    rowTitle: 'child',
    columnTitle: 'parent',
    colour: (_, column) => (column < timeColumns.length ? COLOURS.blue : COLOURS.purple),
    columnBreaks: timeColumns.length > 0 && data.actions > 0 ? [timeColumns.length] : [],
    largest: 1,
    marks,
  });
  return { ...words, picture, matrix };
}

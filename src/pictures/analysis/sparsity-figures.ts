import type { SparsityReport } from '../../analysis/report.js';
import { explainEdge, explainMaskCell } from '../../analysis/sparsity/explain.js';
import { countOnes, type BitMatrix } from '../../math/bit-matrix.js';
import { markup } from '../markup.js';
import { matrixPicture, type MatrixPicture } from '../matrix-picture.js';
import { COLOURS } from '../palette.js';
import { causalGraph } from './causal-graph.js';
import { groupStarts, selectBits, type Selection } from './selection.js';
import { MOST_NODES, type AnalysisFigure } from './view.js';

export function graphFigure(sparsity: SparsityReport, selection: Selection): AnalysisFigure {
  const { guarantee } = sparsity;
  const hasUnusedEdges = (['time', 'action'] as const).some(
    (kind) => countOnes(sparsity[kind]) > 0 && (guarantee.void || !guarantee.uses.includes(kind)),
  );
  const hasMixedBlock = selection.blocks.some((block) => block.length > 1);
  return {
    id: 'causal-graph',
    title: 'What acts on what',
    caption: [
      'Latents are told apart by their arrows.',
      selection.latents.length > MOST_NODES
        ? ' Here a node stands for a whole block, or for several.'
        : hasMixedBlock && ' Those in one shaded block may mix with each other.',
      hasUnusedEdges && ' Dashed arrows do not count, since a condition below fails.',
    ],
    picture: causalGraph(sparsity, selection),
    zoomable: true,
  };
}

/** G^z, G^a and the mask. Where the guarantee is weaker than the graph, each has its mask. */
export function matrixFigures(sparsity: SparsityReport, selection: Selection, byBlock: boolean): AnalysisFigure[] {
  const order = byBlock ? selection.blocks.flat() : selection.latents;
  const rows = order.map((latent) => sparsity.latents[latent]);
  const breaks = byBlock && selection.blocks.length < order.length ? groupStarts(selection.blocks) : [];

  const actions = selection.actions.map((action) => sparsity.actions[action]);
  const roomFor = [...rows, ...actions];

  const edgeFigure = (kind: 'time' | 'action'): AnalysisFigure => {
    const isTime = kind === 'time';
    const parents = isTime ? order : selection.actions;
    const columns = isTime ? rows : actions;
    const matrix = { rows, columns, values: selectBits(sparsity[kind], order, parents) };
    return {
      id: `${kind}-edges`,
      title: markup`${isTime ? 'Time' : 'Action'} edges <span class="muted">G<sup>${isTime ? 'z' : 'a'}</sup></span>`,
      caption: `Filled where the column acts on the row${isTime ? ' at the next step' : ''}.`,
      matrix,
      picture: matrixPicture({
        ...matrix,
        description: `The ${kind} edges`,
        roomFor,
        rowTitle: 'child',
        columnTitle: isTime ? 'parent' : 'action',
        colour: isTime ? COLOURS.blue : COLOURS.purple,
        rowBreaks: breaks,
        columnBreaks: isTime ? breaks : [],
      }),
      describe: (row, column) => explainEdge(sparsity, kind, order[row], parents[column]),
      edges: kind,
    };
  };

  const maskFigure = (id: string, title: string, caption: string, mask: BitMatrix, colour: MatrixPicture['colour']) => {
    const matrix = { rows, columns: rows, values: selectBits(mask, order, order) };
    const titles = { description: title, rowTitle: 'true', columnTitle: 'learned', roomFor };
    return {
      id,
      title,
      caption,
      matrix,
      picture: matrixPicture({ ...matrix, ...titles, colour, rowBreaks: breaks, columnBreaks: breaks }),
      describe: (row: number, column: number) => explainMaskCell(sparsity, order[row], order[column]),
    };
  };

  const { guarantee } = sparsity;
  const identified = new Set(guarantee.identified);
  const identifiedColour = guarantee.undecided ? COLOURS.muted : COLOURS.good;
  const figures = [
    maskFigure(
      'mask',
      'What may mix',
      'The mask: which learned latents each true one may depend on.',
      guarantee.mask,
      (row, _column, patch) =>
        rows.slice(row, row + patch.rows).every((name) => identified.has(name)) ? identifiedColour : COLOURS.mixed,
    ),
  ];
  // The guarantee's mask contains the graph's.
  if (countOnes(guarantee.mask) > countOnes(sparsity.mask)) {
    const caption = 'The mask that the graph would give if the failed conditions held. Do not rely on it.';
    figures.push(maskFigure('graph-mask', 'The graph alone', caption, sparsity.mask, () => COLOURS.muted));
  }
  return [edgeFigure('time'), ...(selection.actions.length > 0 ? [edgeFigure('action')] : []), ...figures];
}

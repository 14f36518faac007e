import type { Interaction, MechanismsReport, Witness } from '../../analysis/report.js';
import { getBit, onesInRow, type BitMatrix } from '../../math/bit-matrix.js';
import { formatNumber } from '../markup.js';
import { matrixPicture, type CellMark } from '../matrix-picture.js';
import { COLOURS } from '../palette.js';
import { influenceImages } from './influence-images.js';
import { groupStarts, selectBits } from './selection.js';
import { typeGraph } from './type-graph.js';
import { typeWords } from './type-words.js';
import { MOST_NODES, type AnalysisFigure } from './view.js';

/** Outputs far outnumber latents, so their side may be this many pixels long. */
const OUTPUTS_WIDTH = 540;
const MOST_WITNESS_OUTPUTS = 20;
const MOST_IMAGES = 16;

/** Each factor's latents, as positions. */
function factorLatents({ latents, factors }: MechanismsReport): number[][] {
  const position = new Map(latents.map((name, index) => [name, index]));
  return factors.map((factor) => factor.latents.map((name) => position.get(name)!));
}

export function supportFigure(mechanisms: MechanismsReport): AnalysisFigure {
  const { outputs, support } = mechanisms;
  const factors = factorLatents(mechanisms);
  const factorsAt = new Int32Array(outputs.length);
  for (const latents of factors) {
    for (const output of new Set(latents.flatMap((latent) => onesInRow(support, latent)))) factorsAt[output]++;
  }
  // Two moving objects reach the same pixel at different points, and still share none at any one point.
  if (mechanisms.types.D.independent.status === 'holds') factorsAt.fill(1);
  const shared = factorsAt.filter((count) => count > 1).length;
  const order = factors.flat();
  const rows = order.map((latent) => mechanisms.latents[latent]);
  const matrix = { rows, columns: outputs, values: selectBits(support, order, [...outputs.keys()]) };
  const hasGroups = factors.length < order.length;
  return {
    id: 'jacobian-support',
    title: 'Which outputs each latent moves',
    caption:
      `The support of the Jacobian, over all points seen${hasGroups ? ', with lines between factors' : ''}. ` +
      (shared > 0
        ? `Outputs that several factors reach are amber: ${shared} of ${outputs.length}.`
        : 'At no point do factors share an output.'),
    matrix,
    picture: matrixPicture({
      ...matrix,
      description: 'The support of the Jacobian',
      width: OUTPUTS_WIDTH,
      colour: (_row, column, patch) =>
        factorsAt.subarray(column, column + patch.columns).some((factors) => factors > 1)
          ? COLOURS.mixed
          : COLOURS.blue,
      rowBreaks: hasGroups ? groupStarts(factors) : [],
      rowGroups: mechanisms.factors.map(({ name }) => name),
    }),
    describe: (row, column) =>
      getBit(matrix.values, row, column)
        ? `${rows[row]} moves ${outputs[column]}${factorsAt[column] > 1 ? ', which another factor reaches too' : ''}.`
        : `${rows[row]} was not seen to move ${outputs[column]}.`,
  };
}

/** The columns of the Jacobian that a witness names, around the outputs that it names. */
export function witnessFigure(id: string, mechanisms: MechanismsReport, witness: Witness): AnalysisFigure | undefined {
  const positions = (all: readonly string[], names: readonly string[] = []) =>
    [...new Set(names.slice(0, MOST_WITNESS_OUTPUTS))].map((name) => all.indexOf(name)).filter((index) => index >= 0);
  const [latents, named] = [
    positions(mechanisms.latents, witness.latents),
    positions(mechanisms.outputs, witness.outputs),
  ];
  const moved = new Set([...named, ...latents.flatMap((latent) => onesInRow(mechanisms.support, latent))]);
  if (latents.length < 2 || moved.size === 0) return undefined;

  const distance = (output: number) => Math.min(...named.map((other) => Math.abs(output - other)), Number.MAX_VALUE);
  const outputs = [...moved].sort((a, b) => distance(a) - distance(b)).slice(0, MOST_WITNESS_OUTPUTS);
  outputs.sort((a, b) => a - b);
  const matrix = {
    rows: latents.map((latent) => mechanisms.latents[latent]),
    columns: outputs.map((output) => mechanisms.outputs[output]),
    values: selectBits(mechanisms.support, latents, outputs),
  };
  const marks = named.flatMap((output) =>
    latents.map((_, row): CellMark => ({ row, column: outputs.indexOf(output), shape: 'outline' })),
  );
  const which = moved.size > outputs.length ? `${outputs.length} of the ${moved.size} outputs` : 'The outputs';
  return {
    id,
    title: '',
    caption: `${which} that these latents move${marks.length > 0 ? ', with those of the witness outlined' : ''}.`,
    matrix,
    picture: matrixPicture({ ...matrix, description: 'The witness in the support of the Jacobian', marks }),
  };
}

export function typeGraphFigure(type: string, graph: BitMatrix, mechanisms: MechanismsReport): AnalysisFigure {
  const factors = factorLatents(mechanisms);
  const matrix = { rows: mechanisms.latents, columns: mechanisms.latents, values: graph };
  const isGraph = factors.length <= MOST_NODES;
  return {
    id: `type-${type}-graph`,
    title: `Type ${type}`,
    caption: `Joined if ${typeWords(type).edge}.`,
    matrix,
    zoomable: isGraph,
    picture: isGraph
      ? typeGraph(type, graph, mechanisms, factors)
      : matrixPicture({ ...matrix, description: `The graph of Type ${type}` }),
  };
}

export function interactionFigures(mechanisms: MechanismsReport, interaction: Interaction): AnalysisFigure[] {
  const names = mechanisms.factors.map(({ name }) => name);
  const pairs = (id: string, title: string, caption: string, values: Interaction['firstOrder']): AnalysisFigure => {
    const matrix = { rows: names, columns: names, values };
    const colour = (row: number, column: number) => (row === column ? COLOURS.muted : COLOURS.mixed);
    return {
      id,
      title,
      caption,
      matrix,
      picture: matrixPicture({ ...matrix, description: title, colour, largest: 1 }),
      describe: (row, column) => `${names[row]} and ${names[column]}: ${formatNumber(values[row][column])}. ${caption}`,
    };
  };
  const influence = { rows: names, columns: mechanisms.outputs, values: interaction.influence };
  const { image } = interaction;
  const which = image && names.length > MOST_IMAGES ? `each of the first ${MOST_IMAGES} factors` : 'each factor';
  return [
    {
      id: 'influence',
      title: 'Where each factor acts',
      caption: `How strongly ${which} moves each ${image ? 'pixel' : 'output'}, at one random point.`,
      matrix: influence,
      picture: image
        ? influenceImages(names.slice(0, MOST_IMAGES), interaction.influence, image)
        : matrixPicture({ ...influence, description: 'The influence of each factor', width: OUTPUTS_WIDTH }),
    },
    pairs(
      'first-order-interaction',
      'First order: overlap',
      'From 0, where two factors move different outputs, to 1, where they move the same ones alike.',
      interaction.firstOrder,
    ),
    pairs(
      'second-order-interaction',
      'Second order: interplay',
      "How much moving one factor changes the other's effect. It is 0 where they add up.",
      interaction.secondOrder,
    ),
  ];
}

// The figures of a finished slot run. `width` is the room that a picture has, in pixels.
import { learnedNames } from '../../learning/runs/run-words.js';
import type { Scene, SwapExamples, Views } from '../../learning/runs/views/views.js';
import { range } from '../../math/partition.js';
import type { Figure } from '../figure.js';
import { matrixPicture, type NamedMatrix } from '../matrix-picture.js';
import { columnsThatFit, frameGrid, isImage, sceneRows } from './frame-grid.js';
import { slotColour, slotMembers, slotName, valueText } from './slot-style.js';
import { traversalCurves } from './traversal-curves.js';

export function reconstructionsFigure(views: Views, width: number): Figure {
  const { shape } = views;
  const examples = views.examples.slice(0, columnsThatFit(shape, width));
  const caption = isImage(shape)
    ? 'Below each reconstruction, what each slot puts in front of the usual background.'
    : `${profileWords(views)} The line over what is decoded is the input. A slot is flat where it has no effect.`;
  const columns = examples.map((_, i) => (isImage(shape) ? `${i + 1}` : `example ${i + 1}`));
  const picture = frameGrid({
    description: `Reconstructions. ${caption}`,
    shape,
    rows: sceneRows(examples),
    columns,
    width,
  });
  return { id: 'reconstructions', title: 'Reconstructions', caption, picture };
}

function profileWords({ shape, scale }: Views): string {
  const shown = 'outputs' in scale ? scale.outputs.length : 0;
  const outputs = shown < shape[0] ? `${shown} evenly spaced outputs` : 'Outputs';
  return `${outputs} from left to right, up to three standard deviations from their medians.`;
}

/** What the sliders draw. */
export function sceneFigure({ shape }: Views, { whole, slots }: Scene, width: number): Figure {
  const rows = sceneRows([{ whole, slots }]);
  const grid = isImage(shape)
    ? { rows: [{ label: '', tiles: rows.flatMap(({ tiles }) => tiles) }], columns: rows.map(({ label }) => label) }
    : { rows, columns: [''] };
  const description = 'What the decoder makes of the latents that the sliders set, and each slot on its own';
  return {
    id: 'decoded',
    title: 'Move the latents',
    picture: frameGrid({ ...grid, description, shape, width, largest: 160 }),
  };
}

export function stripsFigure(views: Views, width: number): Figure {
  const { strips, shape, slots } = views;
  const [names, members] = [learnedNames(strips.length), slotMembers(slots)];
  const some = strips.length < members.length ? ` These are the first ${strips.length} latents.` : '';
  if (isImage(shape)) {
    const caption = `Example 1, with one learned latent at a time moved across its usual range.${some}`;
    const rows = strips.map((frames, i) => ({
      label: names[i],
      tiles: frames.map((frame) => ({ frame, colour: slotColour(members[i].slot) })),
    }));
    const columns = strips[0].map((_, i, all) => (i === 0 ? 'low' : i === all.length - 1 ? 'high' : ''));
    const picture = frameGrid({ description: caption, shape, rows, columns, width, largest: 72 });
    return { id: 'latent-traversals', title: 'One latent at a time', caption, picture };
  }
  const caption = `How far each output of example 1 moves as one learned latent crosses its usual range.${some}`;
  const outputs = 'outputs' in views.scale ? views.scale.outputs : [];
  const values = (strips as readonly (readonly number[])[][]).map((frames) =>
    outputs.map((_, i) => Math.max(...frames.map((x) => x[i])) - Math.min(...frames.map((x) => x[i]))),
  );
  const matrix = { rows: names, columns: outputs.map((output) => `x[${output + 1}]`), values };
  const picture = matrixPicture({
    ...matrix,
    description: caption,
    colour: (row) => slotColour(members[row].slot),
    width: Math.max(120, width - 130),
    rowBreaks: range(strips.length).filter((i) => members[i].place === 0),
    rowGroups: slots.map((_, slot) => slotName(slot)),
  });
  return { id: 'latent-traversals', title: 'One latent at a time', caption, picture, matrix };
}

export function encoderFigures(views: Views, width: number): Figure[] {
  const { moved, traversals, swap } = views;
  const caption = [
    moved === 'true'
      ? "In each chart one true latent moves through the model's generator, and the others rest."
      : 'In each chart one learned latent moves through the decoder, and the others rest.',
    'The lines are what the encoder returns, in standard deviations, with a colour for each slot.',
    moved === 'true'
      ? 'Where the slots are the true ones, lines of one colour move.'
      : 'Where the encoder undoes the decoder, one line moves.',
    traversals.some(({ encoded }) => encoded.includes(null)) && 'The model rules out the grey stretches.',
    swap ? 'Red marks where two slots swap.' : 'No swap of two slots turned up on the traversals that were tried.',
  ]
    .filter(Boolean)
    .join(' ');
  const picture = traversalCurves(views, width, caption);
  const curves = { id: 'traversal-curves', title: 'Traversal curves', caption, picture, matrix: curveNumbers(views) };
  return swap ? [curves, swapFigure(views, swap, width)] : [curves];
}

/** A row for each step of each traversal. */
function curveNumbers({ traversals, ranges }: Views): NamedMatrix {
  const steps = traversals.flatMap(({ name, values, encoded }) =>
    encoded.flatMap((z, step) => (z ? { name, numbers: [values[step], ...z] } : [])),
  );
  return {
    rows: steps.map(({ name }) => name),
    columns: ['value', ...learnedNames(ranges.length)],
    values: steps.map(({ numbers }) => numbers),
  };
}

function swapFigure({ shape, traversals }: Views, shown: SwapExamples, width: number): Figure {
  const { name, values } = traversals[shown.traversal];
  const swap = traversals[shown.traversal].swap!;
  const value = (step: number) => valueText(values[step], { low: values[0], high: values[values.length - 1] });
  const hasRoom = columnsThatFit(shape, width) >= shown.examples.length;
  const examples = shown.examples.filter(({ step }) => hasRoom || step === swap.before || step === swap.after);
  const caption =
    `As ${name} goes from ${value(swap.before)} to ${value(swap.after)}, ${swap.slots.map(slotName).join(' and ')} ` +
    'swap their objects. Identical objects have no order of their own, so an encoder must choose one and jump where ' +
    'it changes: more training can narrow the jump, but not remove it.';
  const picture = frameGrid({
    description: caption,
    shape,
    rows: sceneRows(examples),
    columns: examples.map(({ step }) => value(step)),
    width,
    jumpBefore: examples.findIndex(({ step }) => step === swap.after),
  });
  return { id: 'swap', title: `The jump along ${name}`, caption, picture };
}

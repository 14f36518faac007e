import { listed } from '../analysis/wording.js';
import { formatShape } from '../formats/arrays/numeric-array.js';
import { writeData, writtenFiles } from '../learning/data/data-files.js';
import { loadModel, type LoadOptions } from '../learning/load-model.js';
import { simulate, type SimulationOptions } from '../learning/simulation/simulate.js';
import { InputError } from '../model/input-error.js';
import { explainedIfFull } from './full-disk.js';
import { paragraph } from './terminal.js';

export interface SimulateOptions extends SimulationOptions, LoadOptions {
  readonly out: string;
  readonly overwrite?: boolean;
  readonly json?: boolean;
}

export async function simulateAction(file: string, options: SimulateOptions): Promise<void> {
  const { out, seed } = options;
  const present = writtenFiles(out);
  if (present.length > 0 && !options.overwrite) {
    throw new InputError(`This would replace ${listed(present)}. Choose another --out, or add --overwrite.`, 'usage');
  }
  const source = await loadModel(file, options);
  const simulation = simulate(source.model, options);
  try {
    writeData(out, simulation.arrays);
  } catch (error) {
    throw explainedIfFull(error, out, 'simulate again.');
  }

  const notes = [...source.notes, ...simulation.notes];
  const shapes = Object.entries(simulation.arrays).map(([name, { shape }]) => [name, shape] as const);
  if (options.json) return console.log(JSON.stringify({ out, seed, shapes: Object.fromEntries(shapes), notes }));
  for (const note of notes) console.error(paragraph('note: ', note));
  console.log(`Wrote ${listed(shapes.map(([name, shape]) => `${name}.npy ${formatShape(shape)}`))} to ${out}.`);
}

import { Option, type Command } from 'commander';
import { DEVICES, ENGINES } from '../learning/estimator.js';
import { METHODS } from '../learning/methods.js';
import { SIZES } from '../learning/sparsity/vae/recipes.js';
import { positiveNumber, slotSizes, wholeNumber } from './arguments.js';
import { addGraphOptions } from './graph-options.js';
import { setOption } from './set-option.js';
import type { SimulateOptions } from './simulate-action.js';
import type { TrainOptions } from './train-action.js';

const OBSERVED = 'the width of the random mixing, for a model without `observe`';

export function addLearningCommands(program: Command): void {
  addGraphOptions(addSimulate(program));
  addGraphOptions(addTrain(program));
}

function addSimulate(program: Command): Command {
  return program
    .command('simulate')
    .description('draw data from a model: x.npy, z.npy and, with actions, a.npy')
    .argument('<file>', 'a model or a graph file')
    .requiredOption('--out <folder>', 'where to write the arrays')
    .option('--samples <count>', 'how many samples or sequences', wholeNumber(1), 200_000)
    .option('--seed <number>', 'the same seed gives the same data', wholeNumber(0), 0)
    .option('--steps <count>', 'the length of a sequence (default: the longest lag plus one)', wholeNumber(1))
    .option('--observed <count>', OBSERVED, wholeNumber(1))
    .addOption(setOption())
    .option('--overwrite', 'replace arrays that the folder already holds')
    .option('--json', 'print the shapes and notes as JSON')
    .action(async (file: string, options: SimulateOptions) => {
      await (await import('./simulate-action.js')).simulateAction(file, options);
    });
}

function addTrain(program: Command): Command {
  const count = (flags: string, description: string, least = 1) =>
    new Option(flags, description).argParser(wholeNumber(least));
  const described = (choices: object) =>
    Object.entries<{ description: string }>({ ...choices }).map(([name, { description }]) => `${name}: ${description}`);
  const methods = Object.entries(METHODS);
  const estimators = methods.map(([name, { estimators }]) => `For ${name}, ${described(estimators).join('; ')}.`);
  const groups: Record<string, Option[]> = {
    'Options:': [
      new Option('--out <run>', 'the folder of the new run'),
      new Option('--resume <run>', 'continue an interrupted run with its own settings'),
      new Option('--data <path>', 'x, or a folder or an archive with x, and a and z if any (default: simulate)'),
      new Option('--method <name>', `${described(METHODS).join('; ')} (default: by the model and the options)`).choices(
        Object.keys(METHODS),
      ),
      new Option('--estimator <name>', estimators.join(' '))
        .choices([...new Set(methods.flatMap(([, { estimators }]) => Object.keys(estimators)))])
        .default('fast'),
      setOption(),
      count('--seed <number>', 'of training, and of the simulation (default: 0)', 0),
      new Option('--json', 'print result.json'),
    ],
    'Learning a graph:': [
      count('--latents <count>', "how many to learn (default: the model's)"),
      count('--edges <count>', 'the edge budget (default: chosen from the data)', 0).conflicts([
        'edgesTime',
        'edgesAction',
      ]),
      count('--edges-time <count>', 'the budget of the time graph alone', 0),
      count('--edges-action <count>', 'the budget of the action graph alone', 0),
      count('--lags <count>', "how many past steps a mechanism reads (default: the model's, or 1)"),
    ],
    'Learning slots:': [
      new Option('--slots <sizes>', "their sizes, such as 3,3 (default: the model's factors)").argParser(slotSizes),
      new Option('--true-slots <sizes>', "the sizes of the slots of z (default: the model's, or --slots)").argParser(
        slotSizes,
      ),
      new Option('--interchangeable', 'the true slots are in no fixed order: SIS* (default: as the model shows)'),
    ],
    'Simulated data:': [
      count('--samples <count>', 'how many (default: up to 200000 for a graph, 80000 for slots, 20000 images)'),
      count('--steps <count>', 'the length of a sequence'),
      count('--observed <count>', OBSERVED),
      count('--data-seed <number>', 'of the simulation alone (default: --seed)', 0),
    ].map((option) => option.conflicts('data')),
    'For estimators that take them:': [
      new Option('--size <name>', 'of the networks and the schedule (default: small)').choices(SIZES),
      count('--iterations <count>', 'training steps'),
      count('--batch <count>', 'examples in each step'),
      count('--width <count>', 'units in every hidden layer'),
      new Option('--rate <number>', "Adam's learning rate").argParser(positiveNumber),
      new Option('--penalty <number>', 'the cost of an edge, or the weight of the contrast').argParser(positiveNumber),
    ],
    'The machine:': [
      new Option('--engine <name>', 'what runs a step (default: onnx)').choices(ENGINES),
      new Option('--device <name>', 'where it runs (default: cpu)').choices(DEVICES),
      count('--threads <count>', 'how many cores to use (default: up to 4)'),
      new Option('--checkpoint-every <seconds>', 'how often to save').argParser(positiveNumber).default(5),
    ],
  };
  const command = program
    .command('train')
    .description('learn latents and their graph, or slots, from a model or from your own data')
    .argument('[file]', 'a model or a graph file: simulated unless there is --data, and the truth to score against')
    .action(async (file: string | undefined, options: TrainOptions) => {
      const given = Object.keys(options).filter((name) => command.getOptionValueSource(name) === 'cli');
      await (await import('./train-action.js')).trainAction(file, options, given);
    });
  for (const [group, options] of Object.entries(groups))
    for (const option of options) command.addOption(option.helpGroup(group));
  return command;
}

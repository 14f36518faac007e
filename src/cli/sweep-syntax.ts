import { Command, CommanderError } from 'commander';
import { capitalised } from '../analysis/wording.js';
import type { RunRequest } from '../learning/runs/request.js';
import type { TrainSyntax } from '../learning/sweeps/plan-sweep.js';
import { InputError } from '../model/input-error.js';

/** These say where a run goes and what it prints, which the sweep decides. */
const NOT_SETTINGS = ['out', 'resume', 'json'];

/** Reads a sweep's settings with the very options of `train`, so that the two cannot drift apart. */
export function trainSyntax(train: Command): TrainSyntax {
  const options = train.options.filter((option) => !NOT_SETTINGS.includes(option.name()));
  const parser = new Command()
    .argument('[file]')
    .exitOverride()
    .configureOutput({ writeErr: () => undefined });
  for (const option of options) parser.addOption(option);
  return {
    kinds: new Map(
      options.map((option) => [option.name(), option.variadic ? 'words' : option.isBoolean() ? 'flag' : 'value']),
    ),
    parse(args) {
      try {
        parser.parse(args, { from: 'user' });
      } catch (error) {
        if (!(error instanceof CommanderError)) throw error;
        throw new InputError(capitalised(error.message.replace(/^error: /, '').replace(/(?<!\.)$/, '.')));
      }
      return { ...parser.opts<RunRequest>(), file: parser.args.at(0) };
    },
  };
}

import { existsSync } from 'node:fs';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { isGraphFile, isModel } from '../workspace/model-paths.js';

/** Adds the options for reading graph files. The command's parsed options are then a `GraphOptions`. */
export function addGraphOptions(command: Command): Command {
  const options = [
    new Option('--actions <name...>', 'the nodes that are actions'),
    new Option('--lagged', 'read an acyclic graph: its edges do run from step t-1 to step t'),
    new Option('--self-loops', 'as --lagged, and make every latent depend on its own past'),
    new Option('--as <graph>', 'which graph a matrix is (a square one is time by default)').choices(['time', 'action']),
    new Option('--rows <role>', 'what the rows of a matrix stand for').choices(['child', 'parent']),
    new Option('--threshold <size>', 'keep the edges whose weight or probability is above this').argParser(threshold),
  ];
  for (const option of options) command.addOption(option.helpGroup('Graph files:'));
  return command.registeredArguments.length > 0 ? endListsAtFiles(command) : command;
}

/** A list takes every word up to the next option, so in `--actions push arm.dot` the file must be handed back. */
function endListsAtFiles(command: Command): Command {
  const isFile = (word: string, position: number) =>
    position > 0 && (isModel(word) || isGraphFile(word) || (/[./\\]/.test(word) && existsSync(word)));
  const parseOptions = command.parseOptions.bind(command);
  command.parseOptions = (words) => {
    const parsed = parseOptions(words);
    for (const name of command.options.filter(({ variadic }) => variadic).map((list) => list.attributeName())) {
      const list = command.getOptionValue(name) as string[] | undefined;
      if (!list) continue;
      parsed.operands.push(...list.filter(isFile));
      command.setOptionValue(
        name,
        list.filter((word, position) => !isFile(word, position)),
      );
    }
    return parsed;
  };
  return command;
}

function threshold(text: string): number {
  if (text.trim() === '' || !(Number(text) >= 0)) throw new InvalidArgumentError('Expected a number from 0.');
  return Number(text);
}

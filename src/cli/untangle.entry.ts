#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { InputError } from '../model/input-error.js';
import { addCheckCommand } from './check-command.js';
import { addDataCommands } from './data-commands.js';
import { addDesignCommand } from './design-command.js';
import { addFigureCommand } from './figure-command.js';
import { addLanguageCommands } from './language-commands.js';
import { addLearningCommands } from './learning-commands.js';
import { addReportCommand } from './report-command.js';
import { addSweepCommands } from './sweep-commands.js';

// Each command imports its work only when it runs, which keeps the start of every other command quick.
const program = new Command('untangle').description(manifest.description).version(manifest.version).exitOverride();
addCheckCommand(program);
addDesignCommand(program);
addDataCommands(program);
addLearningCommands(program);
addSweepCommands(program);
addReportCommand(program);
addFigureCommand(program);
addLanguageCommands(program);

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  // Named, since commander would misread the arguments when the desktop editor's Electron runs this.
  await program.parseAsync(process.argv);
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else if (error instanceof InputError || (error instanceof Error && 'syscall' in error)) {
    console.error(`error: ${error.message}`);
    process.exitCode = error instanceof InputError && error.kind === 'content' ? 1 : 2;
  } else {
    throw error;
  }
}

import type { Command } from 'commander';

export function addLanguageCommands(program: Command): void {
  program
    .command('format')
    .description('lay out model files in place, keeping their comments')
    .argument('<file...>', 'models or folders of models; - formats standard input to standard output')
    .option('--check', 'change nothing, and exit with 1 if a file is not formatted')
    .action(async (files: string[], options: { check?: boolean }) => {
      const { formatFiles } = await import('./format-files.js');
      process.exitCode = await formatFiles(files, options.check ?? false);
    });

  program
    .command('lsp')
    .description('run the language server on standard input and output, for any editor')
    .option('--stdio', 'accepted because editors pass it')
    .option('--clientProcessId <id>', 'stop when this process ends')
    .action(async () => {
      const { serveOnStandardStreams } = await import('../server/serve.js');
      serveOnStandardStreams();
    });
}

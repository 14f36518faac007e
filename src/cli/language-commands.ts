import type { Command } from 'commander';

export function addLanguageCommands(program: Command): void {
  void program;
}

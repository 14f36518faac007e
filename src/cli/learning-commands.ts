import type { Command } from 'commander';

export function addLearningCommands(program: Command): void {
  void program;
}

import type { Command } from 'commander';

export function addDesignCommand(program: Command): void {
  void program;
}

import path from 'node:path';
import {
  Disposable,
  EventEmitter,
  ThemeColor,
  ThemeIcon,
  TreeItemCollapsibleState,
  Uri,
  window,
  workspace,
} from 'vscode';
import type { TreeItem } from 'vscode';
import { counted } from '../../analysis/wording.js';
import { dataText, runVerdict, scoreTexts } from '../../learning/runs/run-words.js';
import type { RunState } from '../../learning/runs/run-files.js';
import { holdsSweep } from '../../learning/sweeps/sweep-folder.js';
import { groupBy } from '../../math/partition.js';
import { methodText, statusText, type ListedRun } from '../../pictures/training/shown-run.js';
import { OUTCOME_ICONS } from '../verdict-label.js';
import type { Runs } from './runs.js';

/** The side bar's list of runs. */
export function createRunsView(runs: Runs): Disposable {
  const changed = new EventEmitter<void>();
  const descriptions = new Map<string, string | undefined>();
  return Disposable.from(
    changed,
    // Redrawing for nothing would close a tooltip twice a second.
    runs.onChange((folder) => {
      const { state } = runs.get(folder);
      const description = state && describe(state);
      if (descriptions.get(folder) !== description) changed.fire();
      descriptions.set(folder, description);
    }),
    window.createTreeView<TreeItem>('untangle.runs', {
      canSelectMany: true,
      treeDataProvider: {
        onDidChangeTreeData: changed.event,
        getTreeItem: (item) => item,
        async getChildren(parent) {
          const bySweep = groupBy(await runs.all(), sweepOf);
          const own = (bySweep.get(parent?.resourceUri?.fsPath) ?? []).map(runItem);
          return parent
            ? own
            : [...[...bySweep].flatMap(([sweep, { length }]) => (sweep ? sweepItem(sweep, length) : [])), ...own];
        },
      },
    }),
  );
}

/** The folder of the sweep that a run belongs to, if any. */
function sweepOf({ folder }: ListedRun): string | undefined {
  const sweep = path.resolve(folder, '../..');
  return holdsSweep(sweep) ? sweep : undefined;
}

function sweepItem(folder: string, runs: number): TreeItem {
  const uri = Uri.file(folder);
  return {
    id: folder,
    resourceUri: uri,
    label: path.basename(folder),
    description: `sweep, ${counted(runs, 'run')}`,
    iconPath: new ThemeIcon('table'),
    collapsibleState: TreeItemCollapsibleState.Collapsed,
    command: { command: 'untangle.showSweep', title: 'Show Sweep', arguments: [uri] },
  };
}

export function runItem({ folder, name, state }: ListedRun): TreeItem & { description: string } {
  const { status, record, result } = state!;
  const uri = Uri.file(folder);
  const verdict = result && runVerdict(result);
  const look = verdict && OUTCOME_ICONS[verdict.outcome];
  return {
    id: folder,
    resourceUri: uri,
    label: name,
    description: describe(state!),
    tooltip: [workspace.asRelativePath(uri), `${methodText(record)} on ${dataText(record.data)}`, verdict?.headline]
      .join('\n')
      .trim(),
    iconPath: look
      ? new ThemeIcon(look.icon, new ThemeColor(look.colour))
      : new ThemeIcon(status === 'running' ? 'loading~spin' : 'debug-pause'),
    accessibilityInformation: { label: `${name}, ${describe(state!)}` },
    contextValue: result ? 'finished' : status,
    command: { command: 'untangle.openRun', title: 'Open Run', arguments: [uri] },
  };
}

function describe(state: RunState): string {
  const { result } = state;
  if (result?.status !== 'finished' || !result.fit.good || !result.scores) return statusText(state);
  const { shd, rCon, mcc, slots } = result.scores;
  const scores = scoreTexts(slots ? { slots } : rCon === null ? { mcc } : { rCon, shd });
  return scores.map((score) => score.join(' ')).join(' · ');
}

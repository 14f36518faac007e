import path from 'node:path';
import { commands, Disposable, ThemeColor, ThemeIcon, TreeItemCollapsibleState, Uri } from 'vscode';
import { window, workspace, type TreeItem } from 'vscode';
import type { ModelSummary } from '../server/protocol.js';
import type { Models } from './models.js';
import { revealSpan } from './source-edits.js';
import { OUTCOME_ICONS, verdictLabel } from './verdict-label.js';

const REVEAL_COMMAND = 'untangle.revealDeclaration';
const NAMES_IN_A_LABEL = 8;

/** The side bar's list of models, each with its verdict, blocks and factors. */
export function createModelsView(models: Models): Disposable {
  return Disposable.from(
    commands.registerCommand(REVEAL_COMMAND, (uri: Uri, offset: number) =>
      revealSpan(uri, { start: offset, end: offset }),
    ),
    window.createTreeView<TreeItem>('untangle.models', {
      showCollapseAll: true,
      treeDataProvider: {
        onDidChangeTreeData: models.onSummaries,
        getTreeItem: (item) => item,
        getChildren(parent) {
          if (!parent) return modelItems(models.summaries);
          const summary = models.summaries.get(parent.id!);
          return summary ? partItems(parent.resourceUri!, summary) : [];
        },
      },
    }),
  );
}

function modelItems(summaries: ReadonlyMap<string, ModelSummary>): TreeItem[] {
  const models = [...summaries].map(([id, summary]) => {
    const uri = Uri.parse(id);
    // With several roots, this starts with the root's name.
    return { id, uri, summary, place: workspace.asRelativePath(uri) };
  });
  models.sort((a, b) => a.place.localeCompare(b.place, undefined, { numeric: true }));
  return models.map(({ id, uri, summary, place }) => ({
    id,
    resourceUri: uri,
    label: path.basename(place),
    description: [verdictLabel(summary), path.dirname(place)].filter((part) => part !== '.').join(' · '),
    tooltip: summary.headline,
    iconPath: outcomeIcon(summary.outcome),
    contextValue: 'model',
    collapsibleState:
      summary.blocks.length + summary.factors.length > 0
        ? TreeItemCollapsibleState.Collapsed
        : TreeItemCollapsibleState.None,
    command: { command: REVEAL_COMMAND, title: 'Open', arguments: [uri, 0] },
  }));
}

function partItems(uri: Uri, { blocks, factors }: ModelSummary): TreeItem[] {
  const goTo = (offset: number) => ({ command: REVEAL_COMMAND, title: 'Go to Declaration', arguments: [uri, offset] });
  const list = (names: readonly string[]) =>
    names.slice(0, NAMES_IN_A_LABEL).join(', ') + (names.length > NAMES_IN_A_LABEL ? `, … (${names.length})` : '');
  return [
    ...blocks.map(({ latents, identified, offset }) => ({
      label: list(latents),
      description: identified ? 'identified' : 'may mix',
      iconPath: outcomeIcon(identified ? 'good' : 'partial'),
      command: goTo(offset),
    })),
    ...factors.map(({ name, latents, offset }) => ({
      label: name,
      description: latents.length === 1 && latents[0] === name ? 'factor' : `factor of ${list(latents)}`,
      iconPath: new ThemeIcon('symbol-struct'),
      command: goTo(offset),
    })),
  ];
}

function outcomeIcon(outcome: ModelSummary['outcome']): ThemeIcon {
  return new ThemeIcon(OUTCOME_ICONS[outcome].icon, new ThemeColor(OUTCOME_ICONS[outcome].colour));
}

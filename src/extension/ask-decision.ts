import { window } from 'vscode';
import type { GraphOptions } from '../formats/graphs/graph-options.js';
import type { Question } from './jobs/jobs.js';

/** Asks what a graph file leaves open, and gives the options that settle it. Undefined if the user gives up. */
export async function askDecision(
  { decision, message, choices }: Question,
  title: string,
): Promise<GraphOptions | undefined> {
  const choose = async (placeHolder: string, items: { label: string; detail: string; options: GraphOptions }[]) =>
    (await window.showQuickPick(items, { title, placeHolder, ignoreFocusOut: true }))?.options;

  switch (decision) {
    case 'rows':
      return choose('What do the rows of this matrix stand for? The verdict depends on it.', [
        {
          label: 'Rows are children',
          detail: 'A row is a latent, and a column acts on it.',
          options: { rows: 'child' },
        },
        { label: 'Rows are parents', detail: 'A row acts on the latents in its columns.', options: { rows: 'parent' } },
      ]);
    case 'as':
      return choose('The rows and the columns have different names. Which graph is this?', [
        { label: 'Action edges', detail: 'One side is actions, the other latents.', options: { as: 'action' } },
        { label: 'Time edges', detail: 'Both sides are the same latents, in the same order.', options: { as: 'time' } },
      ]);
    case 'lagged':
      return choose('This graph is acyclic. If its effects are instantaneous, the theory does not apply: cancel.', [
        {
          label: 'Edges cross a time step',
          detail: 'A parent at step t−1 acts on its child at t.',
          options: { lagged: true },
        },
        {
          label: 'Edges cross a time step, and add self-loops',
          detail: 'Each latent also depends on its own past.',
          options: { selfLoops: true },
        },
      ]);
    case 'actions':
      return choose('Some names are on one side of the matrix only. If one is mistyped, cancel and correct the file.', [
        { label: 'They are actions', detail: choices.slice(0, 12).join(', '), options: { actions: choices } },
        { label: 'They are latents', detail: 'The whole matrix is time edges.', options: { as: 'time' } },
      ]);
    case 'threshold': {
      const toNumber = (text: string) => (text.trim() ? Number(text.replace(',', '.')) : NaN);
      const text = await window.showInputBox({
        title,
        prompt: 'The entries are weights or probabilities. Keep the edges above which size?',
        placeHolder: '0.5 for probabilities, 0 for every nonzero weight',
        ignoreFocusOut: true,
        validateInput: (text) => (toNumber(text) >= 0 ? null : 'Enter a number from 0.'),
      });
      return text === undefined ? undefined : { threshold: toNumber(text) };
    }
    default:
      throw new Error(message);
  }
}

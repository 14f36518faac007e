// The verdicts shown in the text itself: inlay hints on latents, and lenses above the model.
import type { CodeLens, InlayHint } from 'vscode-languageserver';
import { ofKind } from '../../language/syntax/tree.js';
import { methodsForModel } from '../../learning/suitable-methods.js';
import type { Span } from '../../model/model.js';
import type { Revision } from '../revision.js';
import type { Checked } from '../worker/jobs.js';
import { LatentStatus, positionsOf, settledReport } from './latent-status.js';
import { touches } from './lookup.js';

export function inlayHints(revision: Revision, checked: Checked, within: Span): InlayHint[] {
  const sparsity = settledReport(checked)?.sparsity;
  if (!sparsity) return [];
  const status = new LatentStatus(sparsity);
  const targets = ofKind(revision.source.statements, 'latent').flatMap(({ names }) => names);
  return targets.flatMap((target) => {
    const fact = touches(target, within) && checked.facts.get(target.name.start);
    if (!fact) return [];
    const latents = positionsOf(fact);
    const tooltip = status.sentences(latents).join('\n');
    return { position: revision.range(target).end, label: status.label(latents), tooltip, paddingLeft: true };
  });
}

/** `withCommands`: whether the client has Untangle's commands. Without them, the verdict is a plain label. */
export function codeLenses(revision: Revision, { report, pending }: Checked, withCommands: boolean): CodeLens[] {
  const start = revision.source.statements.at(0)?.start;
  if (!report || start === undefined) return [];
  const lens = (title: string, command: string): CodeLens => ({
    range: revision.range({ start, end: start }),
    command: { title, command: withCommands ? command : '', arguments: [revision.uri] },
  });
  // A title may name an icon as $(name), which a quoted name must not.
  const verdict = pending && report.outcome === 'unknown' ? 'Checking…' : report.headline.replaceAll('$(', '$\u200b(');
  const graph = withCommands && !report.broken ? report.sparsity : null;
  const canTrain = withCommands && !report.broken && methodsForModel(report).length > 0;
  const isMixed = graph && graph.guarantee.identified.length < graph.latents.length;
  // The verdict comes last, because it can be wider than the editor.
  return [
    ...(isMixed ? [lens('Design interventions', 'untangle.designInterventions')] : []),
    ...(canTrain ? [lens('Train', 'untangle.train')] : []),
    lens(verdict, 'untangle.showAnalysis'),
  ];
}

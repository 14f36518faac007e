// What the extension's panels ask beyond standard LSP.
import type { CancellationToken, Connection } from 'vscode-languageserver';
import type { Models } from './models.js';
import * as protocol from './protocol.js';
import { reportParams } from './publisher.js';
import { Patience } from './revision.js';
import type { Jobs } from './worker/jobs.js';

export function answerPanelRequests(connection: Connection, models: Models): void {
  connection.onRequest(protocol.REPORT_REQUEST, async ({ uri }: { uri: string }) => {
    await models.get(uri)?.whenChecked(Patience.background);
    const revision = models.get(uri);
    return revision ? reportParams(revision) : null;
  });
  connection.onRequest(
    protocol.EDGE_SOURCE_REQUEST,
    async ({ uri, ...edge }: protocol.ToggleEdgeParams, token: CancellationToken) => {
      const revision = models.get(uri);
      return (
        (revision && (await models.checker.request('edgeSource', revision, edge, revision.signalWith(token)))) ?? null
      );
    },
  );
  const propose =
    <Name extends 'design' | 'toggleEdge'>(name: Name) =>
    async (params: Jobs[Name][0] & { uri: string }, token: CancellationToken): Promise<protocol.EditProposal> => {
      const revision = models.get(params.uri);
      if (revision?.version === undefined) return { version: 0, edits: [], message: 'Open the model first.' };
      const proposal = await models.checker.request(name, revision, params, revision.signalWith(token));
      return {
        version: revision.version,
        ...(proposal ?? { edits: [], message: 'The model changed meanwhile. Please try again.' }),
      };
    };
  connection.onRequest(protocol.TOGGLE_EDGE_REQUEST, propose('toggleEdge'));
  connection.onRequest(protocol.DESIGN_REQUEST, propose('design'));
}

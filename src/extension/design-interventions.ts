import { ProgressLocation, window, workspace, type Uri } from 'vscode';
import type { SparsityReport } from '../analysis/report.js';
import { DESIGN_REQUEST, type DesignParams, type EditProposal } from '../server/protocol.js';
import type { Models } from './models.js';
import { applyProposal } from './source-edits.js';
import { tell } from './prompts.js';

const TITLE = 'Design Interventions';
type Goal = Omit<DesignParams, 'uri'>;

/** Asks what to identify, and writes the fewest actions that do so into the model. */
export async function designInterventions(models: Models, uri: Uri): Promise<void> {
  const document = await workspace.openTextDocument(uri);
  const report = (await models.fetchReport(uri))?.report;
  const sparsity = report?.broken ? null : report?.sparsity;
  // Where there is nothing to choose, the server's answer says why.
  const isOpen = sparsity && sparsity.guarantee.identified.length < sparsity.latents.length;
  const goal = isOpen ? await askForGoal(sparsity) : {};
  if (!goal) return;

  const proposal = await window.withProgress(
    { location: ProgressLocation.Notification, title: 'Searching for the fewest actions…', cancellable: true },
    (_progress, token) =>
      models.client
        .sendRequest<EditProposal>(DESIGN_REQUEST, { uri: uri.toString(), ...goal }, token)
        .catch((error: unknown) => {
          if (!token.isCancellationRequested) throw error;
        })
        .then((answer) => (token.isCancellationRequested ? undefined : answer)),
  );
  if (proposal && (await applyProposal(document, proposal))) tell(proposal.message);
}

async function askForGoal(sparsity: SparsityReport): Promise<Goal | undefined> {
  const choice = await window.showQuickPick(
    [
      {
        label: 'Identify every latent',
        detail: 'The fewest actions. One that reaches several latents needs several levels.',
        ask: () => ({}),
      },
      {
        label: 'Identify every latent with on/off actions',
        detail: 'Each action reaches one latent, so a plain shift will do.',
        ask: () => ({ maxTargets: 1 }),
      },
      {
        label: 'Choose latents and a limit…',
        detail: 'Which latents you need, and how many one action can reach.',
        ask: () => askForTargets(sparsity),
      },
    ],
    { title: TITLE },
  );
  return choice?.ask();
}

async function askForTargets({ latents, guarantee }: SparsityReport): Promise<Goal | undefined> {
  const identified = new Set(guarantee.identified);
  const open = latents.filter((name) => !identified.has(name)).map((label) => ({ label }));
  const placeHolder = 'Which latents must be identified?';
  // When the last question closes, the panel takes the focus back a moment later, which would close this one.
  const chosen = await window.showQuickPick(open, {
    title: TITLE,
    placeHolder,
    canPickMany: true,
    ignoreFocusOut: true,
  });
  if (!chosen?.length) return undefined;
  const limit = await window.showInputBox({
    title: TITLE,
    ignoreFocusOut: true,
    prompt: 'How many latents can one action reach? Leave this empty for no limit.',
    validateInput: (text) =>
      /^([1-9]\d{0,8})?$/.test(text.trim()) ? null : 'Enter a whole number from 1, or nothing.',
  });
  if (limit === undefined) return undefined;
  return { targets: chosen.map(({ label }) => label), maxTargets: limit.trim() ? Number(limit) : undefined };
}

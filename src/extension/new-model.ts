import { commands, QuickPickItemKind, Uri, ViewColumn, window, workspace } from 'vscode';
import { LANGUAGE } from './language-client.js';

const FIRST_EXAMPLE = 'robot-arm.ident';

/** Starts a model from one of the examples, or from nothing. */
export async function newModel(extensionUri: Uri): Promise<void> {
  const [first, ...others] = await readExamples(Uri.joinPath(extensionUri, 'examples'));
  const choice = await window.showQuickPick(
    [
      { ...first, description: 'a good place to start' },
      { label: 'Empty model', text: '' },
      { label: 'more examples', kind: QuickPickItemKind.Separator, text: '' },
      ...others,
    ],
    { title: 'New Model', matchOnDetail: true },
  );
  if (choice) await openNewModel(choice.text);
}

/** Opens an untitled model with its analysis beside it. Nothing is written until the user saves. */
export async function openNewModel(content: string): Promise<void> {
  const document = await workspace.openTextDocument({ language: LANGUAGE, content });
  await window.showTextDocument(document, ViewColumn.One);
  await commands.executeCommand('untangle.showAnalysis', document.uri);
}

async function readExamples(folder: Uri) {
  const names = (await workspace.fs.readDirectory(folder))
    .map(([name]) => name)
    .filter((name) => name.endsWith('.ident') && name !== FIRST_EXAMPLE);
  const examples = await Promise.all(
    [FIRST_EXAMPLE, ...names.sort()].map(async (name) => {
      const text = new TextDecoder().decode(await workspace.fs.readFile(Uri.joinPath(folder, name)));
      // Each example opens with the question that it answers.
      return { label: name.replace('.ident', ''), detail: /^# (.*)/.exec(text)?.[1], text };
    }),
  );
  // An untitled model has no folder to load files from.
  return examples.filter(({ text }) => !/^[^#\n]*\b(load|onnx)\(/m.test(text));
}

import { expect, test } from 'vitest';
import { startServer } from '../server/client.js';
import { HOSTILE_MODELS } from './hostile-models.js';

test('the server refuses each hostile model, and answers requests about it', async () => {
  const server = await startServer();
  for (const [name, text, message] of HOSTILE_MODELS) {
    const document = server.open(text);
    await Promise.all(['hover', 'documentSymbol', 'completion', 'formatting'].map((method) => document.ask(method)));
    expect((await document.diagnostics())[0].message, name).toContain(message);
    await document.close();
  }
});

test('a model that takes long to refuse holds up neither another document nor its own next edit', async () => {
  const server = await startServer();
  const slow = server.open(
    'latent s[500]\nlet h[1] = s\nlet h[i] = tanh(random_layer(h[i-1], 500, i)) for i in 2..1000\nobserve x = h[1000]',
  );
  expect(await server.open('latent x\nx -> y').codes()).toEqual(['unknown-name']);
  expect((await slow.ask('hover')).contents.value).toContain('Hidden quantities');
  expect(server.received.filter(({ method, uri }) => method === 'untangle/report' && uri === slow.uri)).toEqual([]);
  slow.edit('latent x\nx -> x');
  expect(await slow.codes()).toEqual([]);
});

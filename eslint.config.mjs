import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

// Data flows one way: each folder of src/ imports only from those before it.
const LAYERS = [
  'math',
  'model',
  'language',
  'formats',
  'analysis',
  'scores',
  'workspace',
  'learning',
  'pictures',
  'library',
  'server',
  'extension',
  'cli',
];
const WITHOUT_IO = ['math', 'model', 'language', 'analysis', 'scores', 'pictures'];

const forbid = (regex, message) => ({ regex, message });
const layering = LAYERS.map((layer, position) => {
  const later = LAYERS.slice(position + 1);
  const patterns = [
    later.length > 0 && forbid(`^(\\.\\./)+(${later.join('|')})/`, `${layer} may import only from earlier layers.`),
    WITHOUT_IO.includes(layer) && forbid('^node:', `${layer} does no I/O.`),
    layer !== 'extension' && forbid('^vscode$|^vscode-languageclient', 'Only extension knows the editor.'),
    layer !== 'server' && forbid('^vscode-languageserver', 'Only server knows the protocol.'),
  ].filter(Boolean);
  return { files: [`src/${layer}/**/*.ts`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
});

export default defineConfig(
  { ignores: ['dist', 'out', '.cache'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ['test/editor/**', 'scripts/**', 'bench/**'], languageOptions: { globals: globals.browser } },
  {
    files: ['src/**/*.ts', 'webview/**/*.ts'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  },
  layering,
);

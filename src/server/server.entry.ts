// The transport comes from the arguments: --node-ipc or --stdio.
import { createConnection } from 'vscode-languageserver/node';
import { serve } from './serve.js';

serve(createConnection());

// What a file is taken for by its name, the same for the command line and the server.

export const isSkipped = (name: string) => name.startsWith('.') || name === 'node_modules';
export const isModel = (file: string) => /\.ident$/i.test(file);

/** The last few are not read, but get advice on saving them rather than a model's syntax errors. */
const GRAPH_FILE =
  /\.(dot|gv|dag|dagitty|tetrad|txt|csv|tsv|tab|edgelist|edges|adjlist|npy|(npz|safetensors)(:[^\\/]+)?|pth?|pkl|xlsx?|ods)$/i;

export const isGraphFile = (file: string) => GRAPH_FILE.test(file);

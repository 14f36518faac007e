// Which files a search for models takes, the same for the command line and the server.

export const isSkipped = (name: string) => name.startsWith('.') || name === 'node_modules';
export const isModel = (file: string) => /\.ident$/i.test(file);

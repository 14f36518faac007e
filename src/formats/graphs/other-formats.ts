import { InputError } from '../../model/input-error.js';

const withNetworkx = (reader: string) => `nx.write_edgelist(nx.${reader}(FILE), "graph.edgelist")`;

/** How each starts, its name, and a line that converts it. Some would pass for a table of something else. */
const OTHER_FORMATS: readonly [RegExp, string, string][] = [
  [/<graphml\b/, 'GraphML', withNetworkx('read_graphml')],
  [/<gexf\b/, 'GEXF', withNetworkx('read_gexf')],
  [/^graph\s*\[\s*(directed|node|multigraph)\b/m, 'GML', withNetworkx('read_gml')],
  [/^\*vertices\s+\d/im, "in Pajek's format", withNetworkx('read_pajek')],
  [/^%%MatrixMarket/, 'in the Matrix Market format', 'np.save("graph.npy", scipy.io.mmread(FILE).toarray())'],
  [/^\d+ x \d+ sparse Matrix of class/, 'a sparse matrix as R prints it', 'write.csv(as.matrix(G), "graph.csv")'],
];

export function refuseOtherFormats(text: string, file: string): void {
  const start = text.slice(0, 2000);
  for (const [pattern, format, line] of OTHER_FORMATS) {
    if (pattern.test(start)) throw new InputError(`${file} is ${format}, which is not read. Convert it with ${line}`);
  }
}

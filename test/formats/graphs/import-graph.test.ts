import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { importGraph } from '../../../src/formats/graphs/import-graph.js';
import { InputError } from '../../../src/model/input-error.js';
import { errorOf, fixture, fixturesIn, imported, source } from '../read.js';

const ARM = {
  latents: ['ball', 'arm', 'light'],
  actions: [],
  edges: ['arm > arm', 'arm > ball', 'ball > ball', 'light > arm'],
};
const PLAIN = {
  latents: ['z[1]', 'z[2]', 'z[3]'],
  actions: [],
  edges: ['z[1] > z[1]', 'z[2] > z[1]', 'z[2] > z[2]', 'z[3] > z[2]'],
};
const edges = (name, text, options = {}) => imported(name, text, { lagged: true, ...options }).edges.join(', ');

test.each(fixturesIn('graphs'))('%s as its tool wrote it', (name) => {
  expect(imported(name, readFileSync(fixture(name)))).toEqual(name.includes('plain') ? PLAIN : ARM);
});

describe('one graph in the style of other tools', () => {
  test.each([
    ['write.csv', 'g.csv', '"","ball","arm","light"\n"ball",1,1,0\n"arm",0,1,1\n"light",0,0,0\n'],
    [
      'write.csv2 of logicals',
      'g.csv',
      '"";"ball";"arm";"light"\n"ball";TRUE;TRUE;FALSE\n"arm";FALSE;TRUE;TRUE\n"light";FALSE;FALSE;FALSE\n',
    ],
    ['write.csv without row names of its own', 'g.csv', '"","ball","arm","light"\n"1",1,1,0\n"2",0,1,1\n"3",0,0,0\n'],
    [
      'a header in capitals, and remarks',
      'g.csv',
      ',BALL,ARM,LIGHT,Remarks\nball,1,1,0,ok\narm,0,1,1,\nlight,0,0,0,fine\n',
    ],
    ['names in the last column', 'g.csv', 'light,arm,ball,\n0,1,1,ball\n1,1,0,arm\n0,0,0,light\n'],
    ['a crosstab, whose corner names its rows', 'g.csv', 'source,ball,arm,light\nball,1,0,0\narm,1,1,0\nlight,0,1,0\n'],
    ['write.table', 'g.txt', '"ball" "arm" "light"\n"ball" 1 1 0\n"arm" 0 1 1\n"light" 0 0 0\n'],
    [
      'a sheet with a title, a margin and blanks',
      'g.csv',
      '\uFEFFRobot arm;;;;\r\n;;;;\r\n;;ball;arm;light\r\n;ball;1;1;\r\n;arm;;1;1\r\n;light;;;\r\n;;;;\r\n',
    ],
    ['a corner that explains the axes', 'g.csv', 'to \\ from,ball,arm,light\nball,1,1,0\narm,0,1,1\nlight,0,0,0\n'],
    [
      "igraph's edge list",
      'g.csv',
      '"","V1","V2"\n"1","ball","ball"\n"2","arm","ball"\n"3","arm","arm"\n"4","light","arm"\n',
    ],
    [
      "bnlearn's arcs by write.table",
      'g.txt',
      '"from" "to"\n"1" "ball" "ball"\n"2" "arm" "ball"\n"3" "arm" "arm"\n"4" "light" "arm"\n',
    ],
    [
      'an edge list with the child first',
      'g.csv',
      'My graph\n\nChild,Parent,Note\nball,ball,rolls\nball,arm,pushes\narm,arm,\narm,light,\n',
    ],
    ['an edge list under a title', 'g.csv', 'Robot arm\nball,ball\narm,ball\narm,arm\nlight,arm\n'],
    ['arrows', 'g.txt', 'ball -> ball\nball <- arm\narm --> arm\nlight -> arm\n'],
    [
      'Gephi',
      'g.csv',
      'Source,Target,Type,Id,Weight\nball,ball,Directed,0,1\narm,ball,Directed,1,1\narm,arm,Directed,2,1\nlight,arm,Directed,3,1\nball,light,Directed,4,0\n',
    ],
    [
      'dot -Tdot',
      'g.gv',
      'strict digraph "G 1" {\n\tgraph [bb="0,0,72,180"];\n\tnode [label="\\N"];\n\tball\t[height=0.5,\n\t\tpos="27,18"];\n\tball -> ball\t[pos="e,52,11 \\\n52,24"];\n\tarm:s -> ball:n:w;\n\tarm -> arm; light -> arm [label=<<b>1</b>>][weight=2]\n}\n',
    ],
    [
      "causal-learn's pydot",
      'g.dot',
      'digraph "" {\ndpi=200;\n0 [label=ball];\n1 [label=arm];\n2 [label=light];\n0 -> 0;\n0 -> 1 [arrowhead=none, arrowtail=normal, dir=both];\n1 -> 1;\n2 -> 1 [arrowhead=normal, arrowtail=none, dir=both];\n}',
    ],
    [
      'dagitty',
      'g.txt',
      'dag {\nbb="-1,-1,1,1"\nball [outcome,pos="0.1,-0.2"]\narm [latent]\nball -> ball <- arm <- { arm light }\n}\n',
    ],
    [
      'Tetrad',
      'g.txt',
      'Graph Nodes:\r\nball;(arm);light\r\n\r\nGraph Edges:\r\n1. ball --> ball\r\n2. arm --> ball dd nl\r\n3. arm --> arm [arm --> arm]:0.9;\r\n4. arm <-- light\r\n\r\nGraph Attributes:\r\nScore: -12.5\r\n\r\nGraph Node Attributes:\r\nScore: [ball: 1;arm: 2]\r\n',
    ],
    [
      'a time-lag graph of Tetrad',
      'g.txt',
      'Graph Nodes:\nball,arm,light,ball:1,arm:1,light:1\n\nGraph Edges:\n1. ball:1 --> ball\n2. arm:1 --> ball\n3. arm:1 --> arm\n4. light:1 --> arm\n',
    ],
  ])('%s', (_, name, text) => {
    expect(imported(name, text)).toEqual(ARM);
  });

  test("R's default names are no names", () => {
    expect(imported('g.csv', '"","V1","V2","V3"\n"1",1,1,0\n"2",0,1,1\n"3",0,0,0\n')).toEqual(PLAIN);
  });

  test("column names that R's data frames changed", () => {
    expect(edges('g.csv', '"","a.b","c"\n"a b",1,0\n"c",1,0\n')).toBe('a b > a b, a b > c');
  });
});

describe('DOT', () => {
  test.each([
    ['a -> b -> c', 'a > b, b > c'],
    ['{a b} -> {c; d}', 'a > c, a > d, b > c, b > d'],
    ['a, b -> c', 'a > c, b > c'],
    ['a -> subgraph s { rank=same; b -> c }', 'a > b, a > c, b > c'],
    ['a /* x -> y */ -> b // c -> d\n# e -> f\n', 'a > b'],
    ['"a" + "b" -> "say \\"c\\""', 'ab > say "c"'],
    ['größe->θ; 1->-2.5', '1 > -2.5, größe > θ'],
    ['edge [dir=back]; a -> b; c -> d [dir=forward]', 'b > a, c > d'],
    ['a -> b; b -> c [style=invis]', 'a > b'],
  ])('%s', (body, expected) => {
    expect(edges('g.dot', `digraph { ${body} }`)).toBe(expected);
  });

  test('boxes are actions, with defaults that end at their brace and do not reach back', () => {
    const { latents, actions } = imported(
      'g.dot',
      'digraph { x; { node [shape=box]; u; x } y; v [shape=BOX]; u -> x; v -> y }',
    );
    expect([latents, actions]).toEqual([
      ['x', 'y'],
      ['u', 'v'],
    ]);
  });

  test('boxes everywhere are only a style', () => {
    expect(imported('g.dot', 'digraph { node [shape=box]; u -> x -> x }', { actions: ['u'] }).actions).toEqual(['u']);
  });
});

describe('actions', () => {
  test('an exposure is an action', () => {
    expect(imported('g.dagitty', 'dag { "drug dose" [exposure] "drug dose" -> y }').actions).toEqual(['drug dose']);
  });

  test('either orientation of an action matrix', () => {
    const expected = {
      latents: ['z[1]', 'z[2]', 'z[3]'],
      actions: ['a[1]', 'a[2]'],
      edges: ['a[1] > z[2]', 'a[1] > z[3]', 'a[2] > z[1]', 'a[2] > z[3]'],
    };
    expect(imported('g.csv', '0,1\n1,0\n1,1\n', { rows: 'child' })).toEqual(expected);
    expect(imported('g.csv', '0,1,1\n1,0,1\n', { rows: 'parent' })).toEqual(expected);
    expect(edges('g.csv', '1,1\n0,1\n', { as: 'action', rows: 'child' })).toBe('a[1] > z[1], a[2] > z[1], a[2] > z[2]');
  });

  test('named actions settle the orientation', () => {
    expect(edges('g.csv', ',x,y\nu,1,0\n', { actions: ['u'] })).toBe('u > x');
    expect(edges('g.csv', ',u,x\nu,0,1\nx,0,1\n', { actions: ['u'] })).toBe('u > x, x > x');
    expect(edges('g.csv', ',x,y,u\nx,1,0,0\ny,1,0,1\n', { actions: ['u'] })).toBe('u > y, x > x, x > y');
  });
});

test('matrices and edge lists that look alike', () => {
  expect(edges('g.csv', ',cause,effect\ncause,0,0\neffect,1,0\n')).toBe('cause > effect');
  expect(edges('g.csv', 'cause,effect\n0,0\n1,0\n')).toBe('cause > effect');
  expect(edges('g.csv', 'source,target\n0,1\n1,1\n')).toBe('0 > 1, 1 > 1');
  expect(edges('g.csv', 'V1,V2\nV2,V3\n')).toBe('V1 > V2, V2 > V3');
  expect(edges('g.csv', ',T,F\nT,0,0\nF,1,0\n')).toBe('T > F');
  expect(imported('g.txt', 'c\na\na b\nb a\n').latents).toEqual(['c', 'a', 'b']);
  expect(edges('g.txt', '"V1" "V2"\n"1" 0 0\n"2" 1 1\n')).toBe('z[1] > z[2], z[2] > z[2]');
  expect(edges('g.csv', 'from,to\n#1,b\n')).toBe('#1 > b');
  expect(edges('g.csv', 'a,b\n')).toBe('a > b');
  expect(edges('g.csv', 'from,to\na,b\nlonely,\n')).toBe('a > b');
  expect(imported('g.txt', '2 0\n0 1\n1 2\n1 1\n').latents).toEqual(['0', '1', '2']);
  expect(imported('g.csv', 'from,to,lag\na,b,1\n').edges).toEqual(['a > b']);
});

describe('what a file leaves open is asked', () => {
  test.each([
    ['lagged', 'g.dot', 'digraph { a -> b -> c }', /instantaneous.*a at t-1 acts on b at t.*--lagged.*--self-loops/],
    ['rows', 'g.csv', '1,0\n0,1\n1,1\n', /3 × 2.*--rows child.*--rows parent/],
    ['as', 'g.csv', ',u,v\nx,1,0\ny,0,1\n', /--as action.*--as time/],
    ['actions', 'g.csv', ',x,y,u\nx,1,0,0\ny,1,0,1\n', /'u' names a column but no row/],
    ['threshold', 'g.csv', '1,0.93\n0.02,1\n', /row 1, column 2: 0\.93.*probability.*--threshold/],
    ['threshold', 'g.csv', 'from,to,prob\na,b,0.4\n', /line 2: 0\.4/],
    ['threshold', 'g.csv', 'from,to,pip\na,b,1\nb,a,0.4\n', /line 3: 0\.4/],
    ['threshold', 'g.edgelist', "a b {'weight': 0.4, 'color': 'red'}\nb a {}\n", /line 1: 0\.4/],
    ['threshold', 'g.dot', 'digraph { a -> a [weight=0.4] }', /line 1: 0\.4/],
  ])('%s in %s: %j', (decision, name, text, message) => {
    expect(errorOf(() => imported(name, text))).toMatchObject({ decision, message: expect.stringMatching(message) });
  });

  test('the options answer', () => {
    expect(edges('g.dot', 'digraph { a -> b; c }', { lagged: false, selfLoops: true })).toBe(
      'a > a, a > b, b > b, c > c',
    );
    expect(edges('g.csv', 'from,to,strength,direction\na,b,1,0.9\nb,a,1,0.1\n', { threshold: 0.5 })).toBe('a > b');
    expect(edges('g.csv', '0.5,-0.93\n0.02,1\n', { threshold: 0.5 })).toBe('z[2] > z[1], z[2] > z[2]');
    expect(edges('g.csv', ',u,v\nx,1,0\ny,1,0\n', { as: 'time', rows: 'parent' })).toBe('x > x, y > x');
    expect(edges('g.csv', '0,1\n1,0\n1,1\n', { as: 'time' })).toBe('z[1] > z[1], z[1] > z[2], z[2] > z[2]');
  });
});

test.each([
  ['g.dot', 'graph { a -- b }', /g\.dot, line 1: the edge between 'a' and 'b' is undirected/],
  ['g.dot', 'digraph {\n a -> b [dir=both] }', /line 2: .* is bidirected/],
  ['g.dag', 'dag { a <-> b }', /bidirected.*hidden common cause/],
  ['g.dag', 'pag { a @-> b }', /partly oriented/],
  ['g.txt', 'Graph Nodes:\nX1;X2\n\nGraph Edges:\n1. X1 --- X2\n', /line 5: .* is undirected/],
  ['g.txt', 'Graph Nodes:\nX1;X2\n\nGraph Edges:\n1. X1 o-> X2\n', /partly oriented/],
  ['g.txt', 'Graph Nodes:\nX1;X2\n\nGraph Edges:\n1. X1 --> X3\n', /'X3' is not among/],
  ['g.txt', 'Graph Nodes:\nX;Y;X:1\n\nGraph Edges:\n1. X --> Y\n', /instantaneous/],
  ['g.csv', 'Source,Target,Type\na,b,Undirected\n', /undirected/],
  ['g.csv', 'from,to,lag\na,b,0\n', /lag 0/],
  ['g.csv', '0,-1,0\n1,0,-1\n0,1,0\n', /-1\/1 endpoint codes.*--threshold/],
  ['g.csv', '0,2,0\n3,0,2\n0,3,0\n', /endpoint codes 1, 2 and 3/],
  ['g.csv', 'tf,gene\na,b\nb,a\n', /could be a header or an edge/],
  ['g.csv', 'from,to\nball,arm\nArm,ball\n', /both 'arm' and 'Arm'/],
  ['g.csv', 'from,to,weight\na,a,1\nTotal,,1\n', /line 3: this row is neither/],
  ['g.csv', 'from,to,p_value\na,b,0.01\n', /'p_value' is small where there is an edge/],
  ['g.txt', '[[1, 0],\n [0, 1]]', /np\.savetxt/],
  ['g.csv', 'from,to\nNA,b\n', /'NA' could be a node or a missing value/],
  ['g.csv', 'Graph\na,b\nb,a\n', /could be a title or a part of the graph/],
  ['g.txt', 'left arm ball\nball ball\nball light\n', /line 1: 'left arm ball' could be a title/],
  ['g.csv', '1,0,0\n0,x,0\n0,0,1\n', /line 2, column 2: 'x' is not a number/],
  ['g.csv', 'a,b,c\nb,c,a\n', /one edge a row/],
  ['g.csv', ',a,a\na,1,0\nb,0,1\n', /two columns are named 'a'/],
  ['g.dot', 'digraph { u [shape=box]; x -> u }', /'u' is marked as an action, but it has an edge from 'x'/],
  ['g.dot', 'digraph { a -> \n}', /line 2: expected a name, but found '}'/],
  ['g.dot', 'digraph { a -> b', /the file ends/],
  ['g.dot', 'digraph { a } digraph { b }', /one graph/],
  ['g.dot', 'digraph { }', /no nodes/],
  ['g.dot', `digraph ${'{'.repeat(5000)}`, /at most 100 braces/],
])('%s %j is refused with its cause', (name, text, message) => {
  expect(() => imported(name, text)).toThrow(message);
});

test('a mistyped action gets the nearest name', () => {
  expect(() => imported('g.dot', 'digraph { push -> x }', { actions: ['psuh'] })).toThrow(/Did you mean 'push'/);
});

test('the model says how the file was read', () => {
  const { text } = importGraph(
    source('g.dot', 'digraph { u [shape=box]; u -> "z[1]" -> {"z[1]" "z[2]"}; "x/y" }'),
    undefined,
    {},
  );
  expect(text).toMatchInlineSnapshot(`
    "# Nodes are latents (except the action u), and an edge runs from step t-1 to step t: z[1] at t-1
    # acts on z[2] at t.
    latent z[2], \`x/y\`
    action u

    u -> z[1]

    z[1] -> z[1..2]
    "
  `);
});

test('any graph keeps its names, their order and its edges', () => {
  const awkward = [
    'latent',
    'all',
    'for',
    'in',
    'e',
    'pi',
    'sin',
    'z',
    'z[1]',
    'z[2]',
    'z[3]',
    'z[0]',
    'm[1, 1]',
    'a`b',
    '1',
    'x # y',
    'a -> b',
    'é/ü',
  ];
  const name = fc.oneof(fc.constantFrom(...awkward), fc.stringMatching(/^[!#-[\]-~]{1,4}$/));
  const pairs = fc.uniqueArray(fc.tuple(fc.nat(7), fc.nat(7)), { selector: String });
  fc.assert(
    fc.property(fc.uniqueArray(name, { minLength: 1, maxLength: 8 }), pairs, (names, all) => {
      const links = all
        .filter((pair) => pair.every((node) => node < names.length))
        .map((pair) => pair.map((node) => names[node]));
      const text = `digraph { ${names.map((each) => `"${each}"`).join(';')}; ${links.map(([a, b]) => `"${a}" -> "${b}"`).join('\n')} }`;
      const expected = { latents: names, actions: [], edges: links.map((pair) => pair.join(' > ')).sort() };
      if (!names.every((each) => /^\d+$/.test(each)))
        expect(imported('g.dot', text, { lagged: true })).toEqual(expected);
    }),
    { numRuns: 300 },
  );
});

test('any text gives a clean model or a clear error', () => {
  const pieces = [
    'a',
    'b',
    'from',
    'to',
    '0',
    '1',
    '2',
    '0.5',
    ',',
    ',',
    ';',
    ' ',
    '\t',
    '\n',
    '\n',
    '"',
    '#',
    '->',
    '{',
    '}',
    '[',
    ']',
    '=',
    'digraph {',
    'Graph Nodes:',
    'Graph Edges:',
  ];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 24, size: 'max' }).map((parts) => parts.join(''));
  fc.assert(
    fc.property(fc.constantFrom('g.csv', 'g.csv', 'g.dot', 'g.dag', 'g.edgelist'), text, (name, content) => {
      try {
        expect(imported(name, content, { lagged: true }).latents).not.toEqual([]);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
      }
    }),
    { numRuns: 3000 },
  );
});

test.each(fixturesIn('marked'))('%s keeps its action', (name) => {
  expect(imported(name, readFileSync(fixture(name)))).toMatchObject({
    actions: ['push'],
    edges: ['ball > ball', 'left arm > ball', 'push > left arm'],
  });
});

test("numbered edges under R's short header", () => {
  expect(edges('g.txt', '"V1" "V2"\n"1" 1 1\n"2" 2 1\n"3" 2 2\n"4" 3 2\n')).toBe('1 > 1, 2 > 1, 2 > 2, 3 > 2');
});

test('a subgraph that is opened again has its nodes and its defaults', () => {
  const text = 'digraph { subgraph s { edge [dir=back]; x; y } u -> subgraph s {} subgraph s { x -> y } x -> v }';
  expect(edges('g.dot', text)).toBe('u > x, u > y, x > v, y > x');
});

test("a threshold judges Tetrad's frequencies and dagitty's coefficients, and says when there are none", () => {
  const tetrad = `Graph Nodes:\na;b;c\n\nGraph Edges:
1. a --> b [a --> b dd nl]:0.4;[a --> b]:0.3;[no edge]:0.3;[edge]:0.7
2. b --> c [no edge]:0.6;[b --> c]:0.3;[b <-- c]:0.1;[edge]:0.4\n`;
  expect(() => edges('g.txt', tetrad)).toThrow(/line 6: 0.3 .*--threshold/);
  expect(edges('g.txt', tetrad, { threshold: 0.5 })).toBe('a > b');
  expect(edges('g.dag', 'dag { a -> b [beta="-.7"] b -> c [beta=.1] }', { threshold: 0.5 })).toBe('a > b');
  const { notes } = importGraph(source('g.dot', 'digraph { a -> a }'), undefined, { threshold: 0.5 });
  expect(notes).toContain('No edge has a weight, so the threshold removes none.');
});

test.each([
  ['3 x 3 sparse Matrix of class "dgCMatrix"\n  a b c\na 1 . .\nb 1 1 .\nc . 1 .\n', /as R prints it.*as\.matrix/],
  ['%%MatrixMarket matrix coordinate integer general\n3 3 2\n1 1 1\n2 1 1\n', /Matrix Market/],
  ['<?xml version="1.0"?>\n<graphml xmlns="x">\n</graphml>', /GraphML.*read_graphml/],
  ['graph [\n  directed 1\n  node [\n    id 0\n  ]\n]\n', /GML/],
  ['*Vertices 2\n1 a\n2 b\n*Arcs\n1 2\n', /Pajek/],
  ['0,1\n1,0\n1,1\n', /pandas' header above a time graph, add --as time/],
  ['0,1,0\n1,1,1\n', /pandas' row numbers, save with index=False/],
])('%j is told what it may be', (text, message) => {
  expect(() => imported('g.txt', text)).toThrow(message);
});

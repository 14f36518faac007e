import fc from 'fast-check';
import { expect, test } from 'vitest';
import { range } from '../../../src/math/partition.js';
import { Random } from '../../../src/math/random.js';
import { check, matrixText, statuses } from '../checking.js';
import { apply, columns, isReducibleD, isReducibleS, rank, sparsityCounts, weight } from './brute-force.js';

/** Small entries and many zeros, so that ties and cancellations are common. */
const generators = fc
  .tuple(fc.constantFrom([1, 1], [1, 1, 1], [2, 1], [2, 2], [3], [3, 1], [1, 1, 1, 1], [1, 2, 1]), fc.nat())
  .map(([sizes, seed]) => {
    const random = new Random(seed);
    const owner = sizes.flatMap((size, factor) => range(size).map(() => factor));
    const sharing = random.uniform(0, 0.6);
    const matrix = range(owner.length + 1 + random.index(5)).map((row) =>
      owner.map((factor) =>
        factor === owner[row % owner.length] || random.uniform() < sharing ? [1, -1, 1, 2, 0][random.index(5)] : 0,
      ),
    );
    return {
      matrix,
      random,
      factors: sizes.map((_, factor) => range(owner.length).filter((j) => owner[j] === factor)),
    };
  });
const fullRank = generators.filter(({ matrix }) => rank(matrix) === matrix[0].length);

function mechanismsOf(matrix, factors, wrap = (image: string) => image, name = 's') {
  const declarations = factors.map(
    (latents, k) => `factor f${k} = ${latents.map((j) => `${name}[${j + 1}]`).join(', ')}`,
  );
  const lines = [
    `latent ${name}[${matrix[0].length}]`,
    ...declarations,
    `observe x = ${wrap(`${matrixText(matrix)} * ${name}`)}`,
  ];
  return check(lines.join('\n')).mechanisms;
}
const status = (holds: boolean) => (holds ? 'holds' : 'fails');

test('Type S and Type D irreducibility agree with brute force', () => {
  fc.assert(
    fc.property(fullRank, ({ matrix, factors }) => {
      const { S, D } = mechanismsOf(matrix, factors).types;
      const { rhoPlus, rhoMinus } = sparsityCounts(matrix, factors);
      const pairs = factors.flatMap((b, k) =>
        factors
          .slice(0, k)
          .map((a) => sparsityCounts(columns(matrix, [...a, ...b]), [range(a.length), b.map((_, i) => a.length + i)])),
      );
      expect([S.rhoPlus, S.rhoMinus ?? Infinity]).toEqual([rhoPlus, rhoMinus]);
      expect(S.independent).toMatchObject({ status: status(rhoPlus < rhoMinus), evidence: 'exact' });
      expect(S.pairwise.status).toBe(status(pairs.every((counts) => counts.rhoPlus < counts.rhoMinus)));
      expect(S.irreducible.status).toBe(status(!factors.some((latents) => isReducibleS(columns(matrix, latents)))));
      expect(D.irreducible.status).toBe(status(!factors.some((latents) => isReducibleD(columns(matrix, latents)))));
      expect(
        range(matrix[0].length).reduce(
          (sum, k) =>
            sum +
            weight(
              matrix,
              S.sparsestBasis.values.map((row) => row[k]),
            ),
          0,
        ),
      ).toBe(rhoPlus);
    }),
  );
});

test('every witness can be checked by hand', () => {
  fc.assert(
    fc.property(generators, ({ matrix, factors }) => {
      const { fullRank, types } = mechanismsOf(matrix, factors);
      const index = (name: string) => Number(/\d+/.exec(name)[0]) - 1;
      const column = (name: string) => matrix.map((row) => row[index(name)]);
      const vector = ({ rows, values }, k = 0) =>
        matrix[0].map((_, j) => values[rows.indexOf(`s[${j + 1}]`)]?.[k] ?? 0);
      const touched = (v) => factors.filter((latents) => latents.some((j) => v[j] !== 0)).length;

      expect(fullRank.status).toBe(status(rank(matrix) === matrix[0].length));
      if (fullRank.witness)
        expect([weight(matrix, vector(fullRank.witness.matrix)), touched(vector(fullRank.witness.matrix)) > 0]).toEqual(
          [0, true],
        );
      const [d, m, o, s] = ['D', 'M', 'O', 'S'].map((type) => types[type].independent.witness);
      if (d) expect(d.latents.map((name) => column(name)[index(d.outputs[0])])).not.toContain(0);
      if (m) expect(column(m.latents[0]).every((x, row) => x === 0 || column(m.latents[1])[row] !== 0)).toBe(true);
      if (o) expect(apply([column(o.latents[0])], column(o.latents[1]))).toEqual([o.value]);
      if (s) {
        const [mixed, replaced] = [vector(s.matrix), vector(s.matrix, 1)];
        expect([touched(mixed) > 1, touched(replaced), weight(matrix, mixed) <= weight(matrix, replaced)]).toEqual([
          true,
          1,
          true,
        ]);
      }
      const split = types.D.irreducible.witness;
      if (split) {
        const direction = (label) =>
          split.matrix
            ? vector(split.matrix, split.matrix.columns.indexOf(label))
            : matrix[0].map((_, j) => Number(j === index(label)));
        const parts = split.parts.map((part) => part.map(direction));
        const movers = matrix.map((row) => parts.filter((part) => part.some((v) => weight([row], v) > 0)).length);
        expect([parts.length > 1, Math.max(...movers) <= 1, rank(parts.flat())]).toEqual([
          true,
          true,
          split.latents.length,
        ]);
      }
    }),
  );
});

test('verdicts survive renaming, reordering and rescaling', () => {
  fc.assert(
    fc.property(generators, ({ matrix, factors, random }) => {
      const shuffled = (count: number) =>
        range(count)
          .map((i) => [i, random.uniform()])
          .sort((a, b) => a[1] - b[1])
          .map(([i]) => i);
      const scale = () => [1e-12, -3, 7, 1e9][random.index(4)];
      const [order, scales] = [shuffled(matrix[0].length), matrix[0].map(scale)];
      const changed = shuffled(matrix.length)
        .map((row) => [matrix[row], scale()] as const)
        .map(([row, by]) => order.map((j) => `${row[j]} * ${by} * ${scales[j]}`));
      const [before, after] = [
        mechanismsOf(matrix, factors),
        mechanismsOf(
          changed,
          factors.map((latents) => latents.map((j) => order.indexOf(j))),
          undefined,
          'größe',
        ),
      ];
      // Orthogonality is the one type that rescaling the outputs changes.
      expect({ ...statuses(after), 'O.independent': '' }).toEqual({ ...statuses(before), 'O.independent': '' });
      expect([after.types.S.rhoPlus, after.types.S.rhoMinus]).toEqual([
        before.types.S.rhoPlus,
        before.types.S.rhoMinus,
      ]);
    }),
  );
});

test('bending each output changes no first-order verdict, and Type D implies the others', () => {
  fc.assert(
    fc.property(fullRank, ({ matrix, factors }) => {
      const [plain, bent] = [
        mechanismsOf(matrix, factors),
        mechanismsOf(matrix, factors, (image) => `exp(${image})`),
      ].map(statuses);
      const firstOrder = (all) => Object.entries(all).filter(([key]) => !/^[HO]/.test(key));
      expect(firstOrder(bent)).toEqual(firstOrder(plain));
      expect(bent['H2.independent']).toBe(bent['D.independent']);
      if (bent['D.independent'] === 'holds')
        for (const type of ['M', 'S', 'H3', 'O']) expect(bent[`${type}.independent`]).toBe('holds');
    }),
    { numRuns: 25 },
  );
});

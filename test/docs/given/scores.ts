import { writeFileSync } from 'node:fs';
import { writeNpy } from 'untangle';

// x and y may mix, and do. The column for light draws on y, which the graph rules out.
const z = Array.from({ length: 1000 }, (_, n) => [Math.sin(n), Math.sin(2.3 * n), Math.sin(3.7 * n)]);
const learned = z.map(([x, y, light]) => [light + 0.6 * y, x + 0.5 * y, -y]);
const noisy = learned.map((row, n) => row.map((value, j) => value + 0.05 * Math.sin((5.1 + j) * n)));
const save = (file: string, rows: number[][]) =>
  writeFileSync(file, writeNpy({ shape: [rows.length, 3], data: Float64Array.from(rows.flat()) }));
save('z.npy', z);
save('z_hat.npy', noisy);
writeFileSync('arm.ident', 'latent x, y, light\nx, y -> x, y\nlight -> light\n');

export const K = (name: string, value: number): number => +(process.env[name] ?? value);

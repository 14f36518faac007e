/** Counts without keeping anything, so a text can be refused for its size before parsing it takes gigabytes. */
export function matchesMoreThan(text: string, pattern: RegExp, limit: number): boolean {
  if (text.length <= limit) return false;
  const search = new RegExp(pattern, 'g');
  for (let left = limit; search.test(text); left--) if (left === 0) return true;
  return false;
}

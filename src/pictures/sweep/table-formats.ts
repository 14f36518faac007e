/** The forms in which a sweep's table can be printed or saved. */
export const TABLE_FORMATS = {
  text: { label: 'Text', extension: 'txt', description: 'aligned columns' },
  csv: { label: 'CSV', extension: 'csv', description: 'means and deviations in full, in columns of their own' },
  latex: { label: 'LaTeX', extension: 'tex', description: 'a table that needs no package' },
  json: { label: 'JSON', extension: 'json', description: 'with the scores of every run' },
} as const;
export type TableFormat = keyof typeof TABLE_FORMATS;

import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { PageAssets } from '../../pictures/analysis/report-page.js';

/** What an exported page inlines, from the folder of the bundles. The command line reads it here too. */
export async function readPageAssets(dist: string): Promise<PageAssets> {
  const read = (extension: string) => readFile(path.join(dist, 'webview', `report-page.${extension}`), 'utf8');
  return { script: await read('js'), styles: await read('css') };
}

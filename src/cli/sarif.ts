// Diagnostics as SARIF 2.1.0, which code-scanning services show beside the source.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import manifest from '../../package.json' with { type: 'json' };
import type { Diagnostic, Report } from '../analysis/report.js';

/** To the file, or else to standard output. */
export function writeSarif(reports: readonly Report[], file?: string): void {
  const results = reports.flatMap((report) =>
    report.diagnostics.map((diagnostic) => resultOf(report.file, diagnostic)),
  );
  const rules = [...new Set(results.map(({ ruleId }) => ruleId))].map((id) => ({ id }));
  const log = JSON.stringify(
    {
      $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
      version: '2.1.0',
      runs: [
        {
          tool: { driver: { name: manifest.displayName, version: manifest.version, rules } },
          columnKind: 'utf16CodeUnits',
          results,
        },
      ],
    },
    null,
    2,
  );
  if (file) writeFileSync(file, `${log}\n`);
  else console.log(log);
}

function resultOf(file: string, { code, severity, message, line, column, endLine, endColumn }: Diagnostic) {
  const region = { startLine: line, startColumn: column, endLine, endColumn };
  return {
    ruleId: code,
    level: severity === 'info' ? 'note' : severity,
    // SARIF reads `[text](target)` as a link, which a quoted name could spell.
    message: { text: message.replaceAll('](', '\\](') },
    locations: [{ physicalLocation: { artifactLocation: { uri: uriOf(file) }, region } }],
  };
}

/** Relative to the working folder where the file lies inside it, as those services expect. */
function uriOf(file: string): string {
  const relative = path.relative('.', file);
  const segments = relative.split(path.sep);
  return segments[0] === '..' || path.isAbsolute(relative)
    ? pathToFileURL(file).href
    : segments.map(encodeURIComponent).join('/');
}

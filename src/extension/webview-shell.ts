import { randomBytes } from 'node:crypto';
import { Uri, type Webview } from 'vscode';
import { markup, Markup } from '../pictures/markup.js';
import { PICTURE_THEME } from '../pictures/palette.js';

/**
 * Fills a webview with an empty `<main>`, the bundle of webview/…/ENTRY.entry.ts and the styles that it imports. The
 * policy allows nothing else: no inline script or `style` attribute, and no network.
 */
export function loadWebview(webview: Webview, extensionUri: Uri, entry: string): void {
  const folder = Uri.joinPath(extensionUri, 'dist', 'webview');
  const address = (extension: string) => webview.asWebviewUri(Uri.joinPath(folder, entry + extension)).toString();
  const nonce = randomBytes(18).toString('base64');
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src ${webview.cspSource} 'nonce-${nonce}'`,
    // A picture becomes a PNG by way of an image of its SVG.
    'img-src data:',
  ].join('; ');

  webview.options = { enableScripts: true, localResourceRoots: [folder] };
  webview.html = markup`<!doctype html><html lang="en"><head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta property="csp-nonce" content="${nonce}">
    <link rel="stylesheet" href="${address('.css')}">
    <style nonce="${nonce}">${new Markup(PICTURE_THEME)}</style>
    <title>Untangle</title>
    </head><body><main></main><script nonce="${nonce}" src="${address('.js')}"></script></body></html>`.text;
}

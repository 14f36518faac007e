// Drives the packaged extension in a real VS Code workbench: code-server, in Chromium, through Playwright.
// CODE_SERVER_PREFIX names the conda environment that holds code-server, and CHROMIUM the browser if it is not on PATH.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from 'playwright-core';

const ROOT = path.resolve(import.meta.dirname, '../..');
/** Screenshots and logs. */
const OUT = path.join(ROOT, 'out');

const SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'window.autoDetectColorScheme': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'workbench.enableExperiments': false,
  'chat.disableAIFeatures': true,
  'telemetry.telemetryLevel': 'off',
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  'json.schemaDownload.enable': false,
  'remote.autoForwardPorts': false,
  'git.enabled': false,
  'files.autoSave': 'off',
  'editor.minimap.enabled': false,
  'security.workspace.trust.startupPrompt': 'never',
};

/** Polls until `probe` gives something truthy. */
export async function until(what, probe, timeout = 60_000) {
  for (const end = Date.now() + timeout; Date.now() < end; await sleep(100)) {
    const value = await probe();
    if (value) return value;
  }
  throw new Error(`Timed out waiting for ${what}`);
}

/**
 * Opens a fresh workspace that holds `files` (path to content). With `open`, the window opens that .code-workspace file
 * of it instead of the folder. `npm run package` must have run, unless `vsix` names another package.
 */
export async function launchEditor({ files, open = '', settings = {}, trusted = true, pageOptions = {}, vsix }) {
  const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'untangle-editor-')));
  const workspace = path.join(home, 'models');
  const write = (file, content) => {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, content);
  };
  for (const [name, content] of Object.entries(files)) write(path.join(workspace, name), content);
  write(path.join(home, 'user/User/settings.json'), JSON.stringify({ ...SETTINGS, ...settings }));
  write(path.join(home, 'config.yaml'), 'auth: none\n');

  const server = startCodeServer(home, trusted, vsix ?? vsixIn(ROOT));
  let browser;
  async function close() {
    await browser?.close();
    await server.stop();
    const logs = path.join(home, 'user/logs');
    fs.rmSync(path.join(OUT, 'logs'), { recursive: true, force: true });
    if (fs.existsSync(logs)) fs.cpSync(logs, path.join(OUT, 'logs'), { recursive: true });
    fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }

  try {
    const url = await server.address();
    browser = await chromium.launch({
      executablePath: process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim(),
      args: [
        '--disable-background-networking',
        '--disable-component-update',
        '--disable-gpu',
        '--no-proxy-server',
        '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
      ],
    });
    const page = await browser.newPage({ viewport: { width: 1400, height: 900 }, ...pageOptions });
    page.setDefaultTimeout(60_000);
    const errors = watchErrors(page);
    await page.goto(`${url}/?${open ? 'workspace' : 'folder'}=${encodeURIComponent(path.join(workspace, open))}`);
    await page.locator('.explorer-folders-view .monaco-list-row').first().waitFor({ timeout: 120_000 });
    return { page, workspace, errors, close, pid: server.pid, ...gestures(page, workspace) };
  } catch (error) {
    await close();
    throw error;
  }
}

/** The package that `npm run package` wrote to the folder. */
export function vsixIn(folder, target = `${process.platform}-${process.arch}`) {
  const { name, version } = JSON.parse(fs.readFileSync(path.join(ROOT, 'package.json'), 'utf8'));
  return path.join(folder, `${name}-${target}-${version}.vsix`);
}

function startCodeServer(home, trusted, vsix) {
  const prefix = process.env.CODE_SERVER_PREFIX;
  if (!prefix) throw new Error('Set CODE_SERVER_PREFIX to a conda environment that holds code-server.');
  // Not bin/code-server: that wrapper splits arguments on spaces, and runs whichever node is on PATH.
  const node = path.join(prefix, 'bin/node');
  const base = [
    path.join(prefix, 'share/code-server/out/node/entry.js'),
    ...['--config', path.join(home, 'config.yaml'), '--user-data-dir', path.join(home, 'user')],
    ...['--extensions-dir', path.join(home, 'extensions'), '--disable-telemetry', '--disable-update-check'],
  ];
  // An empty gallery keeps it away from the marketplace, and XDG_* out of the home folder.
  const folders = { XDG_DATA_HOME: home, XDG_CONFIG_HOME: home, XDG_CACHE_HOME: home };
  const env = { ...process.env, ...folders, EXTENSIONS_GALLERY: '{}', PORT: undefined, VSCODE_IPC_HOOK_CLI: undefined };
  execFileSync(node, [...base, '--install-extension', vsix], { env });

  const options = ['--bind-addr', '127.0.0.1:0', '--disable-proxy', '--disable-getting-started-override'];
  if (trusted) options.push('--disable-workspace-trust');
  const server = spawn(node, [...base, ...options], { env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  let log = '';
  for (const stream of [server.stdout, server.stderr]) stream.on('data', (data) => (log += data));
  const isRunning = () => server.exitCode === null && server.signalCode === null;
  // The whole group: the extension host, the language server and any run.
  const kill = () => isRunning() && process.kill(-server.pid, 'SIGKILL');
  const interrupted = () => process.exit(130);
  process.on('exit', kill).on('SIGINT', interrupted).on('SIGTERM', interrupted);

  return {
    pid: server.pid,
    address: () =>
      until('code-server to listen', () => {
        if (!isRunning()) throw new Error(`code-server exited:\n${log}`);
        return /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(log)?.[1];
      }),
    async stop() {
      if (kill()) await once(server, 'exit');
      process.off('exit', kill).off('SIGINT', interrupted).off('SIGTERM', interrupted);
    },
  };
}

/** Errors of the extension and its panels. The workbench has errors of its own when it is offline. */
function watchErrors(page) {
  const errors = [];
  const note = (text, source) => {
    if (/untangle\.untangle|Content Security Policy|\/webview\//i.test(`${text} ${source}`)) errors.push(text);
  };
  page.on('console', (message) => message.type() === 'error' && note(message.text(), message.location().url));
  page.on('pageerror', (error) => note(String(error), error.stack));
  return errors;
}

const appears = (locator) =>
  locator.waitFor({ timeout: 3000 }).then(
    () => true,
    () => false,
  );

function gestures(page, workspace) {
  const input = page.locator('.quick-input-widget input[type=text]');
  const rows = page.locator('.quick-input-list .monaco-list-row');

  /** Types into the open quick pick and clicks the row labelled exactly `label`. Rows may come late, so it retypes. */
  async function pick(label, text = label) {
    const row = rows.filter({ has: page.getByText(label, { exact: true }) }).first();
    await until(`the row "${label}"`, async () => {
      await input.fill('');
      await input.fill(text);
      return appears(row);
    });
    await row.click();
  }

  async function quickAccess(label, text) {
    // Unlike a key, this works wherever the focus is.
    await page.locator('.command-center-center').click();
    await input.waitFor();
    await pick(label, text);
  }

  return {
    pick,
    command: (title) => quickAccess(title, `>${title}`),
    /** Such as `Light Modern`, `Dark Modern` or `Dark High Contrast`. */
    async setTheme(name) {
      await quickAccess('Preferences: Color Theme', '>Preferences: Color Theme');
      await pick(name);
    },
    /** Answers an input box or a file dialog whose title holds `title`. */
    async answer(title, text) {
      await page.locator('.quick-input-title', { hasText: title }).waitFor();
      await until(`the answer to "${title}"`, async () => {
        await input.fill(text);
        await sleep(300);
        return (await input.inputValue()) === text;
      });
      await input.press('Enter');
    },
    async openFile(file) {
      const name = path.basename(file);
      await quickAccess(name, path.join(workspace, file));
      await page.locator(`.monaco-editor[data-uri$="/${name}"] .view-line`).first().waitFor();
    },
    /** Puts the cursor of the active editor there, counting from 1. */
    async goTo(line, column) {
      await page.locator('.command-center-center').click();
      await input.fill(`:${line}:${column}`);
      await rows.filter({ hasText: `line ${line}` }).waitFor();
      await input.press('Enter');
    },
    /** Applies the quick fix at the cursor whose title matches. Fixes come only once the check has finished. */
    async quickFix(title) {
      const offered = page.locator('.action-widget .monaco-list-row.action');
      await until(`the quick fix ${title}`, async () => {
        await page.keyboard.press('Escape');
        await page.keyboard.press('Control+.');
        return appears(offered.filter({ hasText: title }).first());
      });
      const focused = offered.and(page.locator('.focused')).filter({ hasText: title });
      while ((await focused.count()) === 0) await page.keyboard.press('ArrowDown');
      await page.keyboard.press('Enter');
    },
    /** The content of the webview that holds `selector`. */
    webview: (selector) =>
      until(`a webview with ${selector}`, async () => {
        for (const outer of await page.locator('iframe.webview.ready').all()) {
          const frame = outer.contentFrame().frameLocator('#active-frame');
          const found = frame.locator(selector).count();
          if (await found.catch(() => 0)) return frame;
        }
      }),
    notification: (text) => page.locator('.notification-list-item-message', { hasText: text }).first().waitFor(),
    screenshot: (name) => page.screenshot({ path: path.join(OUT, `${name}.png`) }),
  };
}

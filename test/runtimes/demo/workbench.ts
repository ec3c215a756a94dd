import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { launchChromium, serveFolder } from '../../support/chromium.ts';

/** Makes the production build, in a subfolder as a project page would have it, and serves it. */
export async function serveWorkbench(folder) {
  const args = ['vite', 'build', 'demo', '--logLevel=warn', '--emptyOutDir', '--outDir', resolve(folder, 'site')];
  execFileSync('npx', args, { stdio: 'inherit', env: { ...process.env, NODE_ENV: 'production' } });
  const { url, close } = await serveFolder(resolve(folder));
  return { url: `${url}site/`, close };
}

/** The workbench in a browser of its own, with what a user does to it. `inWorker` runs before the worker's code. */
export async function openWorkbench(url, { webgpu, inWorker = '' }) {
  const browser = await launchChromium({ webgpu });
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const faults = [];
  const requests = [];
  page.setDefaultTimeout(120_000);
  page.on('pageerror', (error) => faults.push(error.message));
  page.context().on('request', (request) => requests.push(`${request.method()} ${request.url()}`));
  if (inWorker) {
    await page.route(/assets\/main-.*\.js$/, async (route) => {
      const response = await route.fetch();
      await route.fulfill({ response, body: `${inWorker};\n${await response.text()}` });
    });
  }
  await page.goto(url);

  /** Does something that starts a job, and waits for the job to end. */
  const finish = async (action) => {
    await page.evaluate(() => delete document.body.dataset.busy);
    await action();
    await idle();
  };
  // `waitForSelector` backs off to half a second between looks, which would show in the benchmark's times.
  const idle = () => page.waitForFunction(() => document.body.dataset.busy === 'false');
  /** Sets options by their names. A list ticks those boxes alone. */
  const set = async (choices) => {
    for (const [name, value] of Object.entries(choices)) {
      const controls = page.locator(`[name=${name}]`);
      await controls.first().evaluate((control) => control.closest('details')?.setAttribute('open', ''));
      const type = await controls.first().evaluate((control) => control.type);
      if (type === 'select-one') await controls.selectOption(value);
      else if (type === 'text') await controls.fill(value).then(() => controls.blur());
      else for (const box of await controls.all()) await box.setChecked(value.includes(await box.inputValue()));
    }
    await idle();
  };
  const press =
    (button) =>
    async (choices = {}) => {
      await set(choices);
      await finish(() => page.click(button));
    };
  const rows = (part) =>
    page.$$eval(`${part} tbody tr`, (all) => all.map((row) => [...row.cells].map((cell) => cell.textContent)));
  return {
    page,
    faults,
    requests,
    finish,
    idle,
    set,
    rows,
    close: () => browser.close(),
    choose: (files, input = '#data-files') => finish(() => page.setInputFiles(input, files)),
    /** Drops files and folders from the disk, as the desktop does. */
    async drop(...paths) {
      const browserSession = await page.context().newCDPSession(page);
      const data = { items: [], files: paths.map((path) => resolve(path)), dragOperationsMask: 1 };
      await finish(async () => {
        for (const type of ['dragEnter', 'dragOver', 'drop']) {
          await browserSession.send('Input.dispatchDragEvent', { type, x: 200, y: 20, data });
        }
      });
    },
    compare: press('#compare'),
    fit: press('#fit'),
    text: (selector) => page.textContent(selector),
    async download(name) {
      const [download] = await Promise.all([page.waitForEvent('download'), page.click(`[data-download="${name}"]`)]);
      return readFileSync(await download.path());
    },
    table: () => rows('#table'),
    speed: async () =>
      Object.fromEntries(
        await page.$$eval('#speed dt', (terms) =>
          terms.map((term) => [term.textContent, term.nextSibling.textContent]),
        ),
      ),
  };
}

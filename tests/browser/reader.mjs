// What the tests of the page share: a browser, and ways to look at what it shows.

import assert from 'node:assert/strict';
import { after } from 'node:test';
import axe from 'axe-core';
import { launch } from './chromium.mjs';

const browser = await launch();
after(() => browser.close());

export const PHONE = { viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true };

/** Opens `url`. The test fails if the page throws, runs another's script, or asks any other site for anything. */
export async function open(context, url, options = {}) {
  const session = await browser.newContext({ viewport: { width: 1280, height: 800 }, permissions: ['clipboard-read', 'clipboard-write'], ...options });
  const [page, mishaps] = [await session.newPage(), []];
  page.setDefaultTimeout(20_000);
  page.on('pageerror', (error) => mishaps.push(error.message));
  page.on('dialog', (dialog) => mishaps.push(dialog.message()));
  page.on('console', (line) => line.text().includes('Content Security Policy') && mishaps.push(line.text()));
  page.on('request', (request) => request.url().startsWith(`${new URL(url).origin}/`) || /^(file|data):/.test(request.url()) || mishaps.push(request.url()));
  context.after(async () => {
    await session.close();
    assert.deepEqual(mishaps, []);
  });
  await page.goto(url);
  return settled(page);
}

export async function settled(page) {
  await page.waitForSelector('body[data-ready]:not([data-filling=true])');
  return page;
}

export const card = (page, label) => page.locator(`.card[data-label="${label}"]`);
export const labels = (page, where = '#changes') => page.locator(`${where} .card:visible`).evaluateAll((cards) => cards.map((card) => card.dataset.label));
export const focused = (page) => page.evaluate(() => document.activeElement.dataset.label);
export const press = (within, name) => within.getByRole('button', { name }).click();
export const says = async (locator, pattern) => assert.match(await locator.textContent(), pattern);

export async function copied(page) {
  await press(page.locator('dialog'), 'Copy');
  await page.getByText('✓ Copied').waitFor();
  const tag = await page.evaluate(() => navigator.clipboard.readText());
  await press(page, 'Close');
  return tag;
}

export async function seriousViolations(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run());
  return violations.filter(({ impact }) => ['serious', 'critical'].includes(impact)).map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}

// The page that `revpin open` serves, against the fake GitHub. The scenarios in `open_in_browser.rs` run each test on a review of its own.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { PHONE, card, focused, labels, open, press, says, seriousViolations, settled } from './reader.mjs';

const { BINS, PULL, ONLY } = process.env;
const only = (name, body) => name.startsWith(ONLY) && test(name, body);

async function start(context, ...words) {
  const server = spawn(join(BINS, 'revpin'), ['open', '--no-browser', ...words], { stdio: ['ignore', 'pipe', 'ignore'] });
  context.after(() => server.kill());
  const [address] = await once(createInterface(server.stdout), 'line');
  return { address, stop: () => server.kill() && once(server, 'exit') };
}

/** Has the scenario do something on the fake GitHub. */
async function wish(what) {
  writeFileSync('wishing', what);
  renameSync('wishing', 'wish');
  while (existsSync('wish')) await setTimeout(20);
}

const gateSays = (page, text) => page.locator('#outcome', { hasText: text }).waitFor();

only('keyboard alone takes it from unread to covered', async (context) => {
  const page = await open(context, (await start(context, PULL, '--port', '0')).address);
  const keys = async (...all) => { for (const key of all) await page.keyboard.press(key); };
  const tabTo = async (name) => {
    for (let tabs = 0; !(await page.evaluate((name) => document.activeElement.matches('button') && document.activeElement.textContent === name, name)); tabs++) {
      assert.ok(tabs < 40, name);
      await keys('Tab');
    }
    await keys('Enter');
  };
  await says(page.locator('#gate'), /may not merge yet: 2 blocks to read, 1 defect open, 1 thread unresolved/);
  assert.deepEqual([await page.inputValue('#show'), await card(page, 'guide.md#dose').locator('.note strong, .note code').allTextContents()], ['mine', ['much', '10']]);

  await keys('n');
  await tabTo('resolved');
  await page.keyboard.type('The label says ten.');
  await keys('Control+Enter');
  await gateSays(page, 'Posted. It may not merge yet: 2 blocks to read, 1 thread');
  assert.equal(await focused(page), 'guide.md#dose');
  await tabTo('Reply');
  await page.keyboard.type('See above.');
  await keys('Control+Enter');
  await page.locator('.thread', { hasText: 'See above.' }).waitFor();
  await tabTo('Resolve');
  await keys('Enter');
  await gateSays(page, '2 blocks to read.');

  await keys('x', 'u', 'x', 's', 'Enter');
  await gateSays(page, 'It may merge');
  await says(page.locator('#gate'), /^✓Covered/);
  await says(page.locator('#shown'), /Nothing is left for you/);
});

only('touch alone takes it from unread to covered', async (context) => {
  const page = await open(context, (await start(context, PULL, '--port', '0')).address, PHONE);
  const tap = (name, within = page) => within.getByRole('button', { name, exact: typeof name === 'string' }).first().tap();
  const dialog = page.locator('dialog');
  await tap('Request changes');
  await dialog.locator('textarea').fill('Check the dose.');
  await tap('Request changes', dialog);
  await gateSays(page, '1 request for changes');
  await tap(/as resolved/);
  await tap('Post the decision');
  await page.locator('.comment.closed').waitFor();
  await tap('Resolve');
  await tap('Resolve the thread');
  await page.locator('.thread.closed').waitFor();
  for (const label of await labels(page)) {
    await tap(/next unread block/);
    await card(page, label).locator('.tick').tap();
  }
  await tap('Sign off');
  await tap('Post the verdict');
  await gateSays(page, 'merge yet: 1 request for changes.');
  await tap('Approve');
  await tap('Approve', dialog);
  await gateSays(page, 'It may merge');
});

only('mishaps: a draft survives Esc, a reload, a failed post and a stopped server, and a double click posts once', async (context) => {
  const first = await start(context, PULL);
  const page = await open(context, first.address);
  const [dose, dialog] = [card(page, 'guide.md#dose'), page.locator('dialog')];
  await dose.locator('.prose p').first().selectText();
  await press(page, 'Comment on the selected words');
  await page.keyboard.type('Is ten safe?');
  await page.keyboard.press('Escape');
  await page.reload().then(() => settled(page));
  await press(dose, 'Comment (draft)');

  await wish('failure');
  await press(dialog, 'Post');
  await dialog.getByText(/What you wrote is kept/).waitFor();
  await first.stop();
  await press(dialog, 'Post');
  await dialog.getByText(/does not answer. Start it again/).waitFor();

  await page.goto((await start(context, PULL)).address).then(() => settled(page));
  await press(dose, 'Comment (draft)');
  await dialog.getByRole('button', { name: 'Post' }).dblclick();
  await gateSays(page, 'Posted.');
  await says(dose.locator('.comment'), /Is ten safe\?Take 10 mg with water/);
  assert.equal(await page.locator('[data-drafted=true]').count(), 0);
});

only('mishaps: a push is announced and not swapped in, and taking it keeps the ticks of unchanged blocks', async (context) => {
  const page = await open(context, (await start(context, PULL, '--port', '0')).address);
  const [dose, storage, look] = [card(page, 'guide.md#dose'), card(page, 'guide.md#storage'), () => page.evaluate(() => dispatchEvent(new Event('focus')))];
  await wish('comment').then(look);
  await storage.locator('.comment em').waitFor();

  await storage.getByRole('checkbox').check();
  await wish('push').then(look);
  await page.locator('#news', { hasText: 'There is a new push' }).waitFor();
  await says(page.locator('#gate'), /Out of date/);
  await press(dose, 'Verdict');
  await press(page, 'Post the verdict');
  await gateSays(page, 'no longer the latest: 1 block to read');
  assert.deepEqual(await dose.locator('.prose ins').allTextContents(), ['10']);

  await press(page, 'Show the new version');
  await dose.locator('.since').waitFor();
  assert.deepEqual(await dose.locator('.prose :is(del, ins)').allTextContents(), ['10', '100']);
  assert.deepEqual([await dose.getByRole('checkbox').isChecked(), await storage.getByRole('checkbox').isChecked()], [false, true]);
  await press(page, 'Sign off');
  await press(page, 'Post the verdict');
  await gateSays(page, 'may not merge yet: 1 block to read');
});

only('mishaps: axe-core finds nothing serious in the inbox, the review or a dialog, in either theme', async (context) => {
  const { address } = await start(context, '--repo', 'acme/guide', '--port', '0');
  for (const options of [{ colorScheme: 'light' }, { colorScheme: 'dark', ...PHONE }]) {
    const page = await open(context, address, options);
    assert.deepEqual(await seriousViolations(page), []);
    await page.getByRole('link', { name: '#7' }).click();
    await page.getByRole('checkbox').first().check();
    assert.deepEqual(await seriousViolations(page), []);
    await press(page, 'Sign off');
    assert.deepEqual(await seriousViolations(page), []);
  }
});

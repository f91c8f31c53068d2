// A change of over 200 long blocks, with something of every kind. A scenario in `open_in_browser.rs` writes it.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { serve } from './chromium.mjs';
import { PHONE, card, focused, labels, open, press, says, seriousViolations, settled } from './reader.mjs';

const url = `${await serve('.')}/long.html`;
const rule = (number) => `part${Math.floor(number / 50)}.md#rule-${number}`;

/** Waits until the card stands at the top and is the marked one, and sees that it stays there. */
async function landsOn(page, label) {
  const isThere = (label) => {
    const [marked, edge] = [document.querySelector('.card[aria-current]'), Math.max(document.getElementById('toolbar').getBoundingClientRect().bottom, 0)];
    return marked?.dataset.label === label && Math.abs(marked.getBoundingClientRect().top - edge) < 20;
  };
  await page.waitForFunction(isThere, label);
  await page.evaluate(async () => { for (let frame = 0; frame < 30; frame++) await new Promise(requestAnimationFrame); });
  assert.ok(await page.evaluate(isThere, label), label);
}

const ticked = (page) => page.locator('.card:has(input:checked)').evaluateAll((cards) => cards.map((card) => card.dataset.label));

for (const [size, options] of Object.entries({ desktop: {}, phone: PHONE })) {
  test(`${size}: every jump lands, and a key acts on the marked block`, async (context) => {
    const page = await open(context, url, options);
    for (const [jump, number] of [
      [() => page.keyboard.press('u'), 84],
      [() => page.keyboard.press('n'), 170],
      [() => page.locator(`.minimap [data-key="${rule(20)}"]`).dispatchEvent('click'), 20],
      [() => page.locator(`#outline a[title="${rule(199)}"]`).dispatchEvent('click'), 199],
      [() => page.locator('#gate a', { hasText: '1 defect open' }).click(), 170],
    ]) {
      await jump();
      await landsOn(page, rule(number));
      await page.keyboard.press('x');
      assert.deepEqual(await ticked(page), [rule(number)]);
      await page.keyboard.press('x');
    }
    await page.evaluate(() => scrollBy(0, -20_000));
    const marked = page.locator(`.card[aria-current]:not([data-label="${rule(170)}"])`);
    await marked.waitFor();
    await page.keyboard.press('x');
    assert.deepEqual(await ticked(page), [await marked.getAttribute('data-label')]);
    assert.ok(await marked.evaluate((node) => node.getBoundingClientRect().top < innerHeight && node.getBoundingClientRect().bottom > 0));
  });
}

test('phone: the step buttons go on and on, and every control is large enough for a finger', async (context) => {
  const page = await open(context, url, PHONE);
  await page.getByRole('button', { name: 'next unread block' }).tap();
  for (const number of [85, 86, 87, 88]) {
    await page.getByRole('button', { name: /go to the next block$/ }).tap();
    await landsOn(page, rule(number));
  }
  const heights = await page.locator(':is(#toolbar, #steps, .card[aria-current]) :is(button, select, .tick, #search)').evaluateAll((all) => all.map((it) => it.offsetHeight));
  assert.ok(heights.length > 10 && heights.every((height) => height >= 44), String(heights));
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
});

test('search finds a phrase, marks it, and Enter goes there', async (context) => {
  const page = await open(context, url);
  for (const typed of ['stream error of type', '"Stream error  of type"']) {
    await page.fill('#search', typed);
    assert.deepEqual(await labels(page), [rule(120)]);
    await page.keyboard.press('Enter');
    assert.equal(await focused(page), rule(120));
    const hits = await page.evaluate(() => [...CSS.highlights.get('found')].map((range) => [String(range), range.getBoundingClientRect().bottom < innerHeight]));
    assert.deepEqual(hits, [['stream error of type', true]]);
  }
});

test('ticks are shared between tabs, shown, skipped and restored, and a reload keeps the place', async (context) => {
  const page = await open(context, url);
  const other = await page.context().newPage();
  await other.goto(url).then(() => settled(other));
  await card(other, rule(85)).getByRole('checkbox').dispatchEvent('click');
  await page.getByText('1 ticked', { exact: true }).first().waitFor();
  await other.close();
  for (const key of 'uxu') await page.keyboard.press(key);
  await landsOn(page, rule(86));
  await says(page.locator('.progress'), /and 2 ticked/);
  assert.equal(await page.locator('#outline .ticked, .minimap .ticked').count(), 4);
  await press(page.locator('#tray'), 'Clear');
  await press(page.locator('#tray'), 'Undo');
  assert.deepEqual(await ticked(page), [rule(84), rule(85)]);

  await page.selectOption('#reader', 'ana');
  await page.keyboard.press('Tab');
  await page.locator(`#outline a[title="${rule(140)}"]`).dispatchEvent('click');
  await page.keyboard.press('j');
  await landsOn(page, rule(141));
  await page.reload().then(() => settled(page));
  await landsOn(page, rule(141));
  assert.equal(await page.inputValue('#reader'), 'ana');
});

test('each kind of text reads as it should', async (context) => {
  const page = await open(context, url);
  const visit = async (label) => {
    await page.locator(`#outline a[title="${label}"]`).dispatchEvent('click');
    return card(page, label);
  };
  const table = await visit('y.md#table');
  const left = async (text) => (await table.locator('td, th').filter({ hasText: text }).boundingBox()).x;
  assert.equal(await left('400'), await left('Adult mg'));

  const background = (selector) => table.locator(selector).first().evaluate((node) => getComputedStyle(node).backgroundColor);
  assert.equal(new Set([await background('del'), await background('ins'), await background('td')]).size, 3);

  const list = await visit('y.md#list');
  await list.getByLabel('View of').selectOption('side-by-side');
  assert.deepEqual(await list.locator('.before li').evaluateAll((items) => items.map((it) => `${getComputedStyle(it).listStyleType} ${getComputedStyle(it).counterIncrement}`)), Array(4).fill('decimal none'));

  const listing = await visit('y.md#listing');
  assert.match(await listing.locator('pre ins').textContent(), /^ {4}b\(\)/);
  assert.equal((await listing.locator('pre ins').boundingBox()).height, (await listing.locator('pre del').boundingBox()).height);
  await listing.getByText('wider than the window').waitFor();
  assert.deepEqual(await (await visit('y.md')).locator('tr > *').allTextContents(), ['title', '"OldNew"']);
  await says(await visit('z.md#three'), /It only moved/);
  await says(await visit('floor.png'), /kept in Git LFS, so it is not shown.*oid sha256/s);

  const links = await visit('y.md#links');
  await says(links, /Plan”, floor.png. The image is kept in Git LFS.*Fake”, fake.png. The file does not hold an image.*\[far\].*Far away/s);
  assert.deepEqual([await links.locator('img').count(), await links.locator('math msup').count()], [0, 1]);
  assert.match(await links.getByRole('link', { name: 'that' }).getAttribute('href'), /acme\/guide\/blob\/\w{40}\/LICENSE$/);
  await links.getByRole('link', { name: 'it', exact: true }).click();
  await landsOn(page, rule(180));

  const first = await visit('x.rs#a');
  assert.deepEqual([await first.locator('ins').getAttribute('data-new'), await first.locator('.k').first().textContent()], ['3', 'fn']);
  assert.equal(await card(page, 'x.rs#c').locator('ins').getAttribute('data-new'), '13');
  assert.ok(await card(page, 'x.rs#b').locator('ins').isHidden());
  await press(first, 'Tick all 3');
  assert.deepEqual(await ticked(page), ['x.rs#a', 'x.rs#b', 'x.rs#c']);
});

test('no tick or verdict reaches a block that is out of sight, and no draft is stranded', async (context) => {
  const page = await open(context, url);
  await page.keyboard.press('u');
  await landsOn(page, rule(84));
  await card(page, rule(84)).evaluate((node) => scrollBy(0, node.offsetHeight - 12));
  await page.locator(`.card[aria-current][data-label="${rule(85)}"]`).waitFor();

  await card(page, 'w.md#safety').getByRole('checkbox').first().dispatchEvent('click');
  await press(page, 'Copy the verdict');
  await says(page.locator('#outcome'), /Two changes have the label/);
  await page.keyboard.press('x');
  await press(page, 'Copy the verdict');
  await page.locator('dialog select').selectOption('changes');
  await page.keyboard.press('Escape');
  await press(page, 'Copy the verdict');
  assert.equal(await page.locator('dialog select').inputValue(), 'changes');

  await page.evaluate(() => localStorage.setItem('revpin:draft:acme/guide#7:comment gone.md#a', '{"text": "Still here"}'));
  await page.reload().then(() => settled(page));
  await says(page.locator('#stranded'), /a draft on gone.md#a.*Still here/);
});

test('axe-core finds nothing serious in any kind of text, in either theme', async (context) => {
  for (const colorScheme of ['light', 'dark']) {
    const page = await open(context, url, { colorScheme, viewport: { width: 1280, height: 4000 } });
    for (const file of ['x.rs', 'y.md']) {
      await page.fill('#search', file);
      assert.deepEqual(await seriousViolations(await settled(page)), []);
    }
  }
});

// The review page in headless Chromium. The scenario `page::in_a_browser` sets up the reviews, and runs this.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { serve } from './chromium.mjs';
import { card, copied, focused, labels, open, press, says, seriousViolations, settled } from './reader.mjs';

const { BINS, PULL, FOLIO, GITHUB_API_URL } = process.env;
const run = (line, cwd) => {
  const [program, ...words] = line.split(' ');
  return execFileSync(join(BINS, program), words, { cwd, encoding: 'utf8', stdio: 'pipe' });
};
const onPull = (command) => run(`revpin ${command} ${PULL} --rendered impact.json`);
const status = () => JSON.parse(onPull('status --json'));
const post = (body) => fetch(`${GITHUB_API_URL}/repos/acme/guide/issues/7/comments`, { method: 'POST', body: JSON.stringify({ body }) });

onPull('page --out site');
onPull('page --out one.html');
const origin = await serve('.');
const forms = { served: `${origin}/site/`, 'from disk': pathToFileURL(resolve('one.html')).href };

/** A copy of the served site, with `edit` done to its files. */
function variant(edit) {
  const directory = mkdtempSync('variant-');
  cpSync('site', directory, { recursive: true });
  edit((name) => join(directory, name));
  return `${origin}/${directory}/`;
}

const HOSTILE = '<img%20src=x%20onerror=alert(1)>.md';

for (const [form, url] of Object.entries(forms)) {
  test(`${form}: it shows the gate, each change, and all that was said`, async (context) => {
    const page = await open(context, url);
    await says(page.locator('#gate'), /Not coveredIt may not merge yet: 6 blocks to read.*1 defect open, 1 thread unresolved.*0 of 6 changed blocks read/);
    assert.deepEqual((await labels(page)).slice(1), ['figure.svg', 'guide.md#dose', 'guide.md#storage', 'lib.rs#dose', 'old.md#old']);
    const dose = card(page, 'guide.md#dose');
    assert.deepEqual(await dose.locator('.prose :is(del, ins)').allTextContents(), ['5', '20']);
    await says(dose.locator('.notes'), /ana approvedon an earlier version.*Too much\. <\/script>Image.*authoraddressedrejected.*It is right/);
    await says(card(page, 'lib.rs#dose').locator('.lines ins'), /20/);
    await says(card(page, 'lib.rs#dose').locator('.thread'), /Why twenty\?.*See the label/);
    await says(card(page, 'guide.md#storage'), /Remote”, not loaded.*does not show when it is rendered.*unseen.*eve said ok.*does not count/s);
    assert.deepEqual(await page.locator('.card img').evaluateAll((images) => images.map((image) => image.naturalWidth)), [90, 90, 90]);
    assert.deepEqual(await labels(page, '#lists'), ['en/a.html', 'site.yml', 'guide.md#intro', '<b>gone</b>']);
    await says(page.locator('#lists'), /Rendered pages.*Comments on unchanged blocks.*Orphaned comments.*could not be read or applied.*fine/s);
    assert.deepEqual(await page.locator('#heat tr', { hasText: 'Dose' }).first().locator('td').allTextContents(), ['1', '1 (1)', '0', '0 of 1']);
    assert.ok((await labels(page))[0].startsWith(HOSTILE));
    assert.equal(await page.locator('.card :is(script, [onerror], a[href^=javascript])').count(), 0);
  });

  test(`${form}: views, filters and search`, async (context) => {
    const page = await open(context, url);
    const dose = card(page, 'guide.md#dose');
    await dose.getByLabel('View of').selectOption('side-by-side');
    assert.match(await dose.locator('.before').innerText(), /Take 5 mg/);
    assert.match(await dose.locator('.after').innerText(), /Take 20 mg/);
    await page.selectOption('#view', 'word');
    await page.reload().then(() => settled(page));
    await says(dose.locator('.lines'), /## Dose/);
    await page.selectOption('#view', 'inline');

    await page.selectOption('#reader', 'ana');
    assert.deepEqual(await dose.locator('.prose :is(del, ins)').allTextContents(), ['10', '20']);
    await page.selectOption('#reader', 'eve');
    assert.ok(!(await labels(page)).includes('guide.md#storage'));
    await press(page, 'Show all');
    for (const [filter, value, shown] of [
      ['#show', 'open', ['guide.md#dose', 'lib.rs#dose', 'guide.md#intro', '<b>gone</b>']],
      ['#comments', 'suggestion', ['guide.md#intro']],
      ['#comments', 'addressed', ['guide.md#dose']],
    ]) {
      await page.selectOption(filter, value);
      assert.deepEqual(await labels(page, 'main'), shown);
    }
    await press(page, 'Show all');
    for (const [words, shown] of [['"PHARMACIST" "with water"', 'guide.md#dose'], ['see the label', 'lib.rs#dose']]) {
      await page.fill('#search', words);
      assert.deepEqual(await labels(page, 'main'), [shown]);
    }
  });

  test(`${form}: keys, links and the minimap`, async (context) => {
    const page = await open(context, `${url}#block=${encodeURIComponent('guide.md#storage')}`);
    assert.equal(await focused(page), 'guide.md#storage');
    for (const [key, label] of [['j', 'lib.rs#dose'], ['k', 'guide.md#storage'], ['p', 'guide.md#dose'], ['p', '<b>gone</b>'], ['n', 'guide.md#dose'], ['u', 'guide.md#storage'], ['Control+j', 'guide.md#storage']]) {
      await page.keyboard.press(key);
      assert.equal(await focused(page), label, key);
    }
    await says(page.locator('#live'), /^4 of 10: guide.md#storage/);
    await press(card(page, 'figure.svg'), 'Copy link');
    await page.getByText('Link copied').waitFor();
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), `${url}#block=figure.svg`);

    await page.keyboard.press('/');
    await page.keyboard.type('junk');
    assert.deepEqual(await labels(page), []);
    await page.locator('.minimap').press('ArrowLeft');
    await page.keyboard.press('Enter');
    assert.equal(await focused(page), 'old.md#old');
    for (const place of ['#outline', '#heat']) {
      await page.locator(`${place} a`, { hasText: place === '#heat' ? 'Storage' : 'figure' }).click();
      await page.locator(`.card[data-label^=${place === '#heat' ? 'guide' : 'figure'}]:focus`).waitFor();
    }
  });

  test(`${form}: axe-core finds nothing serious, in either theme, wide or narrow`, async (context) => {
    for (const [colorScheme, width] of [['light', 1280], ['dark', 360]]) {
      const page = await open(context, url, { colorScheme, viewport: { width, height: 6000 } });
      await page.getByRole('checkbox').first().check();
      assert.deepEqual(await seriousViolations(page), []);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
      await page.selectOption('#view', 'word');
      await press(page, / theme$/);
      assert.deepEqual(await seriousViolations(page), []);
      await press(page, 'Copy the verdict');
      assert.deepEqual(await seriousViolations(page), []);
    }
  });
}

test('reverted blocks, waivers and what a reviewer last saw are shown', async (context) => {
  const page = await open(context, `${origin}/second-round.html`);
  await says(page.locator('#gate'), /3 blocks to read.*2 blocks were reverted since.*ben requested changes at.*1 of 5 changed or reverted blocks read.*Waived, not read: 1.*Reverted since read: 2/);
  const [storage, limits] = [card(page, 'guide.md#storage'), card(page, 'limits.md#limits')];
  await says(storage.locator('header'), /reverted: as in the base again.*Reverted since read/);
  assert.deepEqual(await storage.locator('.prose :is(del, ins)').allTextContents(), ['cold', 'cool']);
  await says(limits, /reverted: no longer added.*Never more than 40 mg/s);
  await says(card(page, 'faq.md#faq'), /Waived, not read.*ana waived it: an outage/s);
  assert.deepEqual(await seriousViolations(page), []);

  await page.selectOption('#reader', 'ben');
  assert.deepEqual(await labels(page), ['faq.md#faq', 'guide.md#intro', 'guide.md#storage', 'limits.md#limits']);
  assert.deepEqual(await card(page, 'guide.md#intro').locator('.prose :is(del, ins)').allTextContents(), ['dose', 'use', 'treatment', 'use']);

  for (const reverted of [storage, limits]) await reverted.getByRole('checkbox').check();
  await press(page, 'Copy the verdict');
  assert.match(await copied(page), /guide.md#storage.*limits.md#limits/s);
});

test('the dialog copies only when asked, only what is valid, and loses nothing', async (context) => {
  const page = await open(context, forms.served);
  const [dose, dialog, clipboard] = [card(page, 'guide.md#dose'), page.locator('dialog'), () => page.evaluate(() => navigator.clipboard.readText())];
  await page.evaluate(() => navigator.clipboard.writeText('mine'));
  await press(dose, 'Verdict');
  await page.keyboard.press('Escape');
  await press(dose, 'Comment');
  await page.keyboard.type('  ');
  await press(dialog, 'Copy');
  assert.equal(await clipboard(), 'mine');

  await dialog.getByLabel('Kind').selectOption('defect');
  await dialog.locator('[name=text]').fill('Too much.');
  await dialog.getByLabel('Role').fill('Not A Role');
  await dialog.getByLabel('Role').blur();
  await page.keyboard.press('Escape');
  await page.reload().then(() => settled(page));
  await press(dose, 'Comment (draft)');
  assert.match(await copied(page), /^block: guide.md#dose\nkind: defect\nat: \w+\n\nToo much\.$/);
});

test('in print the controls are gone and every block is there', async (context) => {
  const page = await open(context, forms.served);
  await page.emulateMedia({ media: 'print' });
  assert.deepEqual([await page.locator('button:visible').count(), (await labels(page)).length], [0, 6]);
});

test('a file that is missing or damaged is named, and costs only itself', async (context) => {
  for (const [name, content, problem, cards] of [
    ['review-comments.json', null, /review-comments.json is missing, so there is no comment data/, 6],
    ['review-comments.json', '{"comments": [', /review-comments.json cannot be read/, 6],
    ['changeset-text.json', '{"blocks": {"guide.md#dose": {"head": {"prose": "x", "html": "<img src=x onerror=alert(1)>"}}}}', /not sanitised/, 6],
    ['status.json', null, /status.json and coverage.json are both missing/, 6],
    ['changeset.json', '[]', /changeset.json cannot be read \(it has no changes\)/, 0],
    ['review-comments.json', '{"comments": [{}], "malformed": []}', /review-comments.json cannot be read \(one of its comments has no review/, 6],
    ['changeset.json', '{"changes": [{"label": 1}]}', /not in the expected form/, 0],
  ]) {
    const page = await open(context, variant((path) => (content ? writeFileSync(path(name), content) : rmSync(path(name)))));
    await says(page.locator('#top'), problem);
    assert.equal((await labels(page)).length, cards);
  }
  await says((await open(context, pathToFileURL(resolve('site/index.html')).href)).locator('#top'), /Serve its directory over HTTP/);
});

test('copied tags are ingested, and newer comments mark the answer out of date', async (context) => {
  const page = await open(context, forms['from disk']);
  const dose = card(page, 'guide.md#dose');
  assert.deepEqual(await dose.locator('.moves button').allTextContents(), ['reopened', 'resolved', 'adjudicated', 'withdrawn']);
  await press(dose, /as resolved/);
  assert.ok((await page.locator('dialog a').getAttribute('href')).startsWith(PULL));
  await page.getByLabel('Outcome').selectOption('noted');
  await post(await copied(page));

  await press(card(page, 'lib.rs#dose'), 'Comment');
  await page.locator('dialog').getByLabel('Kind').selectOption('editorial');
  await page.locator('dialog textarea[name=text]').fill('kind: not a header\n\nJust keys: jk.');
  await post(await copied(page));

  await press(card(page, 'site.yml'), 'Verdict');
  await page.locator('dialog select').selectOption('waive');
  await page.getByLabel('Why it needs no review').fill('Only a version.');
  await post(await copied(page));

  for (const box of await page.locator('#changes').getByRole('checkbox').all()) await box.check();
  await card(page, 'en/a.html').press('x');
  await page.reload().then(() => settled(page));
  await says(page.locator('#tray'), /^7 ticked/);
  await press(page, 'Copy the verdict');
  const verdict = await copied(page);
  assert.match(verdict, /\nverdict: ok\nat: [0-9a-f]{40}$/);
  await post(verdict);

  const { facts, comments, malformed } = status();
  assert.deepEqual([facts.uncoveredBlocks, facts.openDefects, facts.unreviewedPages, facts.undeterminedInputs, malformed.length], [0, 0, 0, 0, 1]);
  assert.deepEqual([comments.at(-1).review.kind, comments.at(-1).comment], ['editorial', 'kind: not a header\n\nJust keys: jk.']);

  onPull('page --out later');
  const refreshed = await open(context, variant((path) => cpSync('later/review-comments.json', path('review-comments.json'))));
  await says(refreshed.locator('#gate'), /Not covered Out of date/);
  await says(card(refreshed, 'lib.rs#dose').locator('.notes'), /ana said okcurrent.*Just keys/s);
  assert.doesNotMatch(await (await open(context, `${origin}/later/`)).locator('#gate').textContent(), /Out of date/);
});

test('in a folio’s preview it works on the files of the folio bins', async (context) => {
  const inFolio = (line) => run(line, FOLIO);
  const ingest = (...bodies) => {
    const comments = bodies.map((body, index) => ({ id: index + 1, body, user: 'ana', association: 'MEMBER', createdAt: '2026-03-01T08:00:00Z', url: `${PULL}#issuecomment-${index + 1}` }));
    writeFileSync(join(FOLIO, 'out/comments.json'), JSON.stringify(comments));
    inFolio('folio-review-comments --repo acme/guide --pr 7 --comments out/comments.json --folio folio --blocks-out out/blocks.json --existing out/review-comments.json --out out/review-comments.json');
  };
  const judge = () => inFolio('folio-review-coverage --changeset out/changeset.json --blocks out/blocks.json --comments out/review-comments.json --out out/coverage.json');
  const stage = (...bodies) => {
    inFolio('revpin changes --folio folio --base main --out out/changeset.json --text-out out/changeset-text.json');
    ingest(...bodies);
    judge();
  };
  stage();
  inFolio('revpin page --out out/en/review --data-root out');
  cpSync(join(FOLIO, 'out'), 'preview', { recursive: true });
  const page = await open(context, `${origin}/preview/en/review/`);
  const look = async () => {
    cpSync(join(FOLIO, 'out'), 'preview', { recursive: true });
    await page.reload().then(() => settled(page));
    return page.locator('#gate');
  };
  await says(page.locator('#gate'), /Not covered.*2 blocks to read/);
  assert.deepEqual(await labels(page), ['prose:dose', 'prose:storage']);

  for (const box of await page.getByRole('checkbox').all()) await box.check();
  await press(page, 'Copy the verdict');
  const verdict = await copied(page);
  ingest(verdict);
  await says(await look(), /Not covered Out of date/);
  judge();
  await says(await look(), /^✓CoveredIt may merge.*2 of 2/);

  const prose = join(FOLIO, 'folio/ch/dose.md');
  writeFileSync(prose, readFileSync(prose, 'utf8').replace('10', '100'));
  stage(verdict);
  await says(await look(), /1 block to read/);
  await says(card(page, 'prose:dose'), /Edited since read.*on an earlier version/s);
  await says(page.locator('#tray'), /^1 ticked/);

  inFolio('revpin page --out out/mail.html --data-root out');
  await says((await open(context, pathToFileURL(join(FOLIO, 'out/mail.html')).href)).locator('#gate'), /1 block to read/);
});

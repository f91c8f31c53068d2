// For the benchmark: opens each file in turns, and prints the median milliseconds until a key takes the reader to a block.

import { pathToFileURL } from 'node:url';
import { launch } from './chromium.mjs';

const [rounds, ...files] = process.argv.slice(2);
const [browser, times] = [await launch(), files.map(() => [])];
for (let round = 0; round < Number(rounds); round++) {
  for (const [index, file] of files.entries()) {
    const page = await browser.newPage();
    const start = performance.now();
    await page.goto(pathToFileURL(file).href, { waitUntil: 'commit' });
    await page.waitForFunction(() => document.body?.dataset.ready);
    await page.keyboard.press('j');
    await page.waitForFunction(() => document.activeElement.querySelector('.prose'));
    await page.evaluate(() => new Promise((painted) => requestAnimationFrame(() => setTimeout(painted))));
    times[index].push(performance.now() - start);
    await page.close();
  }
}
await browser.close();
console.log(times.map((taken) => taken.sort((left, right) => left - right)[taken.length >> 1]).join(' '));

// Headless Chromium, and a server on loopback.

import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

export function launch() {
  const names = ['chromium', 'chromium-browser', 'google-chrome'];
  const candidates = process.env.PATH.split(delimiter).flatMap((directory) => names.map((name) => join(directory, name)));
  const executablePath = process.env.CHROMIUM ?? candidates.find((path) => existsSync(path));
  if (!executablePath) throw new Error('Chromium is needed: install it, or name its program in CHROMIUM');
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}

export async function serve(directory) {
  const server = createServer(async (request, response) => {
    const path = decodeURIComponent(new URL(request.url, 'http://localhost').pathname).replace(/\/$/, '/index.html');
    const body = await readFile(join(directory, path)).catch(() => null);
    response.writeHead(body ? 200 : 404, { 'content-type': path.endsWith('.html') ? 'text/html' : 'application/json' }).end(body);
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  server.unref();
  return `http://127.0.0.1:${server.address().port}`;
}

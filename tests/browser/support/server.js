// Starts the real programs. BIN names another build than build/, such as build/sanitize.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

import { Api } from '../../../solver/play/page/game/api.js';

export const ROOT = fileURLToPath(new URL('../../..', import.meta.url));

/** @param {string} name */
export function program(name) {
  return resolve(ROOT, process.env.BIN ?? 'build', name);
}

/** An empty folder that goes when the tests end. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'sprouts-board-'));
  process.setMaxListeners(0).on('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/**
 * A server on a free port, with no database unless the options name one.
 * @param {string[]} options @param {boolean} withBook else its book is empty
 */
export async function startServer(options = [], withBook = false) {
  const folder = scratchFolder();
  const child = spawn(program('sprouts-play'), ['--port', '0', ...options], {
    cwd: folder,
    env: {
      ...process.env,
      SPROUTS_DB: '',
      SPROUTS_BOOK: withBook ? process.env.SPROUTS_BOOK : folder,
    },
  });
  process.on('exit', () => child.kill());
  let messages = '';
  child.stderr.on('data', (text) => (messages += text));
  const closed = once(child, 'close');
  const [address] = await Promise.race([once(createInterface(child.stdout), 'line'), closed]);
  if (typeof address !== 'string') throw new Error(`status ${address}: ${messages}`);
  child.on('close', (status) => status === 0 || console.error(`sprouts-play died: ${messages}`));
  return {
    address,
    folder,
    child,
    api: new Api(address),
    async stop() {
      child.kill();
      const [status, signal] = await closed;
      if (status !== 0) throw new Error(`the server ended with ${status ?? signal}: ${messages}`);
    },
  };
}

// The program and its HTTP side.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, readdirSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { after, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { Api } from '../../solver/play/page/game/api.js';
import { ROOT, program, startServer } from './support/server.js';

const { address, api, folder, stop } = await startServer();
const { port } = new URL(address);
after(stop);

const START = { rules: 'normal', spots: 2, moves: [] };
/** No search settles this one while a test runs. */
const HARD = { ...START, spots: 57 };

/** @param {number} from @param {number} to */
function move(from, to, newSpot = true) {
  return { from: { spot: from, end: 0 }, to: { spot: to, end: 0 }, newSpot, enclosed: [] };
}

/** @param {string} path @param {string | null} body @param {Record<string, string>} headers */
async function send(path, body, headers = {}) {
  const method = body === null ? 'GET' : 'POST';
  const sent = request(new URL(path, address), { method, headers, agent: false });
  const [response] = await once(sent.end(body ?? undefined), 'response');
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

test('it prints its address first, and listens on 127.0.0.1 alone', () => {
  assert.match(address, /^http:\/\/127\.0\.0\.1:\d+\/$/);
  const hex = Number(port).toString(16).toUpperCase().padStart(4, '0');
  const rows = readFileSync('/proc/net/tcp', 'utf8').matchAll(/: (\w+):(\w+) \S+ 0A /g);
  assert.deepEqual(
    [...rows].filter((row) => row[2] === hex).map((row) => row[1]),
    ['0100007F'],
  );
});

test('each file of the page is built in, and may load nothing from outside', async () => {
  const page = join(ROOT, 'solver/play/page');
  for (const name of readdirSync(page, { recursive: true, encoding: 'utf8' })) {
    if (!name.includes('.')) continue;
    const { body, headers } = await send(name === 'index.html' ? '/' : name, null);
    assert.equal(body, readFileSync(join(page, name), 'utf8'), name);
    assert.match(headers['content-security-policy'], /^default-src 'self';/);
  }
  assert.equal((await send('/Makefile', null)).status, 404);
  assert.equal((await send('/api/state', null)).status, 405);
  assert.equal((await send('/', '{}')).status, 405);
});

test('a foreign Host or Origin is refused', async () => {
  /** @type {[Record<string, string>, number][]} */
  const cases = [
    [{ Host: `localhost:${port}`, Origin: `http://localhost:${port}` }, 200],
    [{ Host: 'example.test' }, 403],
    [{ Host: `localhost.example.test:${port}` }, 403],
    [{ Host: `127.0.0.1:${port}.example.test` }, 403],
    [{ Origin: 'http://example.test' }, 403],
    [{ Origin: 'http://127.0.0.1:1' }, 403],
    [{ Origin: 'null' }, 403],
  ];
  for (const [headers, status] of cases) {
    assert.equal((await send('/', null, headers)).status, status, JSON.stringify(headers));
    assert.equal((await send('/api/state', JSON.stringify(START), headers)).status, status);
  }
});

test('another user is refused', { skip: process.getuid?.() !== 0 && 'needs root' }, () => {
  const nobody = 65534;
  const script = `for (const [path, body] of [['', null], ['api/state', '${JSON.stringify(START)}']]) {
    const response = await fetch('${address}' + path, { method: body ? 'POST' : 'GET', body });
    console.log(response.status, response.ok || (await response.json()).error);
  }`;
  // It opens its sockets after it has changed user; that user may be unable to run this Node.
  const asks = (/** @type {number} */ uid) =>
    spawnSync(process.execPath, [
      '--input-type=module',
      '-e',
      `process.setuid(${uid}); ${script}`,
    ]).stdout.toString();
  assert.equal(asks(0), '200 true\n'.repeat(2));
  assert.equal(asks(nobody), '403 this board serves only the user who started it\n'.repeat(2));
});

test('a large request is refused, whether or not it states its length', async () => {
  assert.equal((await send('/api/state', '', { 'Content-Length': '300000' })).status, 413);
  const padded = JSON.stringify(START).padEnd(300000);
  await assert.rejects(send('/api/state', padded, { 'Transfer-Encoding': 'chunked' }));
  assert.equal((await send('/api/state', padded.slice(0, 200000))).status, 200);
});

test('a bad request gets its cause', async () => {
  /** @type {[string, unknown, number, RegExp][]} */
  const cases = [
    ['state', undefined, 400, /not JSON/],
    ['state', [], 400, /needs rules, spots and moves/],
    ['state', { ...START, rules: 'chess' }, 400, /no rules of that name/],
    ['state', { ...START, spots: 61 }, 400, /1 to 60 spots/],
    ['state', { ...START, moves: [7] }, 400, /a move needs/],
    ['state', { ...START, moves: [move(0, 1)] }, 400, /a corner needs/],
    ['state', { ...START, moves: [{ ...move(1, 1), enclosed: [1e6] }] }, 400, /enclosed must/],
    ['state', { ...START, moves: [move(1, 9)] }, 422, /no spot 9/],
    ['state', { ...START, moves: [move(1, 1), move(1, 1)] }, 422, /a loop needs two/],
    ['state', { ...START, moves: [move(1, 2, false)] }, 422, /only Black-and-White/],
    ['move', { ...START, seconds: 'long' }, 400, /seconds must be/],
    ['move', { rules: 'black-white', spots: 1, moves: [move(1, 1, false)] }, 422, /is over/],
    ['position', {}, 400, /needs a text/],
    ['record', { text: '2+ 1(3)é' }, 400, /"column":8/],
    ['state', { ...START, setup: 7 }, 400, /a setup is a list/],
    ['state', { ...START, spots: 99, setup: [move(1, 2)] }, 400, /up to 180 lives/],
    ['state', { ...START, spots: 251, setup: [] }, 400, /1 to 60 spots/],
    ['open', { text: '2+ 1(3' }, 400, /expected '\)'/],
    ['open', { text: '0.A' }, 400, /"column":3/],
    ['open', { text: 'ABCD|ACBD' }, 422, /cannot be drawn.*lines would cross/],
    ['open', { text: '0*61' }, 400, /up to 180 lives/],
    ['open', { text: '0*3+*2' }, 400, /heap/],
    ['open', { text: '0*3', rules: 'chess' }, 400, /no rules of that name/],
    ['record', { text: '99+ 1(100)2' }, 400, /1 to 60 spots/],
  ];
  for (const [name, question, status, cause] of cases) {
    const answer = await send(`/api/${name}`, JSON.stringify(question) ?? '{');
    assert.match(answer.body, cause);
    assert.equal(answer.status, status, answer.body);
  }
});

test('a record gives its moves, as far as they are legal', async () => {
  const text = '8- 1(9)2 1(10)1[4, 3] 1(11)5 II';
  const game = await api.open(text);
  assert.deepEqual(JSON.parse((await send('/api/record', JSON.stringify({ text }))).body), game);
  assert.deepEqual([game.written, game.winner], [['1(9)2', '1(10)1[4, 3]'], 'second']);
  assert.deepEqual([game.rules, game.spots, game.moves.length], ['misere', 8, 2]);
  assert.match(game.illegal ?? '', /spot 1 is dead/);
  assert.equal((await api.state(game)).record, '8- 1(9)2 1(10)1[3,4]');
});

test('it answers while it thinks, and stops thinking when the asker leaves', async () => {
  const asker = new AbortController();
  let done = false;
  const thinking = new Api(address, asker.signal).move(HARD, 60, 0).finally(() => (done = true));
  await sleep(200);
  assert.equal((await api.state(START)).position, '0*2');
  await assert.rejects(api.move(START, 0.05, 0), /busy/);
  assert.equal(done, false);
  asker.abort();
  await assert.rejects(thinking);
  assert.equal((await api.move(START, 20, 0)).outcome, 'loss');
});

test('past --time-limit it plays a legal guess, and says so', { timeout: 30000 }, async (t) => {
  const hasty = await startServer(['--time-limit', '1']);
  t.after(hasty.stop);
  const guess = await hasty.api.move(HARD, 3600, 0);
  assert.equal(guess.outcome, 'unknown');
  assert.equal((await hasty.api.state({ ...HARD, moves: [guess.move] })).over, false);
});

test('it makes no database', () => {
  assert.deepEqual(readdirSync(folder), []);
});

test('bad usage is status 2, and a port in use status 3', async () => {
  await assert.rejects(startServer(['--port', '70000']), /status 2: .*port/);
  await assert.rejects(startServer(['--jobs', '2']), /status 2: .*jobs/);
  await assert.rejects(startServer(['7']), /status 2: .*argument '7'/);
  await assert.rejects(startServer(['--port', port]), /status 3: .*cannot listen on port/);
  assert.match(spawnSync(program('sprouts-play'), ['--help']).stdout.toString(), /Examples:/);
});

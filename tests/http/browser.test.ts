import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { chromium, expect as see } from '@playwright/test';
import { expect, onTestFinished, test } from 'vitest';
import which from 'which';
import { newUser } from '../support/home.ts';
import { fakeModels } from '../support/host.ts';
import { startServe } from '../support/serve.ts';
import { puppet } from '../support/servers.ts';

const executablePath = which.sync('chromium', { nothrow: true });

/** Stands between browser and server, so that the test can drop every connection. */
async function startRelay(port) {
  const sockets = new Set();
  const relay = createServer((socket) => {
    const onward = connect(port, '127.0.0.1');
    for (const end of [socket, onward]) sockets.add(end.on('error', () => {}));
    socket.pipe(onward).pipe(socket);
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  const drop = () => {
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(() => {
    drop();
    relay.close();
  });
  return { origin: `http://127.0.0.1:${relay.address().port}`, drop };
}

test.skipIf(!executablePath)(
  'in Chromium, a reload or a dropped connection during an answer loses and repeats nothing',
  async () => {
    const fake = await fakeModels();
    const env = { ...fake.env('gemini'), TOOLDECK_TOKEN: 'test+token/in+base64=' };
    const server = await startServe(newUser({ servers: { a: puppet() }, env }));
    const relay = await startRelay(Number(server.port));
    const browser = await chromium.launch({ executablePath, args: ['--disable-quic'] });
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    const patient = see.configure({ timeout: 30_000 });

    await page.goto(relay.origin);
    await patient(page.getByText('no valid token')).toBeVisible();
    await page.goto(`${relay.origin}/#token=${server.token}`);

    const gates = [Promise.withResolvers(), Promise.withResolvers(), Promise.withResolvers()];
    async function* words() {
      for (const [index, word] of ['One', ' two', ' three'].entries()) {
        yield word;
        await gates[index].promise;
      }
      yield ' four.';
    }
    fake.reply({ calls: [{ name: 'a:echo', arguments: { message: 'hi' } }] }, { text: words() });
    await page.getByRole('textbox', { name: 'Message' }).fill('Count');
    await page.keyboard.press('Enter');
    await page.getByRole('button', { name: 'Allow once' }).click();
    await patient(page.getByText('One', { exact: true })).toBeVisible();
    expect(page.url()).not.toContain(server.token);

    relay.drop();
    gates[0].resolve();
    await patient(page.getByText('One two', { exact: true })).toBeVisible();

    await page.reload();
    gates[1].resolve();
    await patient(page.getByText('One two three', { exact: true })).toBeVisible();
    gates[2].resolve();
    await patient(page.getByText('One two three four.', { exact: true })).toHaveCount(1);
    await patient(page.getByRole('button', { name: 'Stop' })).toHaveCount(0);
  },
);

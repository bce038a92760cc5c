// The steps of one tuning session, in order. client.sh prepares the working folder.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { after, before, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

const revision = process.env.REVISION;
const hasHandshake = revision < '2026';
const client = new Client(
    { name: 'test', version: '1' },
    { versionNegotiation: { mode: hasHandshake ? 'legacy' : { pin: revision } } },
);
const naive = { build: 'build', case: ['naive'] };
const complaints = [];

async function call(name, values, { isError = false, ...options } = {}) {
    const result = await client.callTool({ name, arguments: values }, { timeout: 300_000, ...options });
    const { text } = result.content[0];
    assert.equal(result.isError, isError, text);
    assert.ok(Buffer.byteLength(text) < 3000, text);
    return text;
}

function edit(from, to) {
    const source = readFileSync('project/matmul.c', 'utf8');
    assert.notEqual(source.replace(from, to), source);
    writeFileSync('project/matmul.c', source.replace(from, to));
}

async function waitUntil(condition) {
    for (const deadline = Date.now() + 60_000; !condition(); await sleep(20)) {
        assert.ok(Date.now() < deadline, `gave up waiting for ${condition}`);
    }
}

before(async () => {
    const server = JSON.parse(readFileSync('servers.json', 'utf8')).mcpServers['msopprof-collect'];
    const { TMPDIR, MSOPPROF_LOCK_DIR } = process.env;
    await client.connect(new StdioClientTransport({ ...server, env: { TMPDIR, MSOPPROF_LOCK_DIR } }));
    client.onerror = (error) => complaints.push(error.message);
});

after(() => client.close());

test('the revision is agreed and the tools are listed', async () => {
    assert.equal(client.getNegotiatedProtocolVersion(), revision);
    assert.equal(client.getServerVersion().name, 'msopprof-collect');
    const { tools } = await client.listTools();
    assert.equal(tools.map((tool) => tool.name).join(' '), 'profile show compare sweep history');
});

test('measuring reports progress, and gives a finding with its line', async () => {
    const messages = [];
    const text = await call('profile', naive, { onprogress: ({ message }) => messages.push(message) });
    assert.match(text, /^naive: ok; instructions [\d,]+; 1 of 1 launch measured$/m);
    assert.match(text, /Miss the cache less: .* at matmul\.c:\d+/);
    assert.match(messages.join('\n'), /^\[naive\] /m);
    assert.match(await call('show', { results: [text.match(/result: (.*)/)[1]] }), /c\[i\]\[j\] \+= a/);
});

test('an edit that does not compile, or is wrong, gives no figure', async () => {
    edit('c[i][j] +=', 'c[i][j] +=+=');
    assert.match(await call('profile', naive, { isError: true }), /matmul\.c:\d+:\d+: error/);
    edit('c[i][j] +=+=', 'c[i][j] -=');
    const text = await call('profile', naive, { isError: true });
    assert.match(text, /naive: WRONG/);
    assert.doesNotMatch(text, /instructions|result:/);
    edit('c[i][j] -=', 'c[i][j] +=');
});

test('a good edit is rebuilt, measured and compared', async () => {
    edit(/(for \(int j .*)(\n *)(for \(int k .*)/, '$3$2$1');
    const text = await call('profile', { ...naive, against: 'HEAD' });
    assert.match(text, /Gate: Against HEAD .*\(-\d\d\.\d%\)/);
    assert.match(text, /Since the last run: .*\(-\d\d\.\d%\)/);
    const [earlier, later] = [text.match(/previous: (.*)/)[1], text.match(/result: (.*)/)[1]];
    const limit = ['instructions:+5%'];
    assert.doesNotMatch(await call('compare', { base: earlier, new: later, limit }), /^The gate/);
    assert.match(await call('compare', { base: later, new: earlier, limit }), /^The gate failed/);
    assert.match(await call('history', { build: 'build' }), /naive .*\(uncommitted\), -\d\d\.\d% since/);
});

test('a sweep names its winner', async () => {
    const program = { operator_path: 'build', app: 'matmul', app_arg: ['@K@'], backend: 'callgrind' };
    const text = await call('sweep', { ...program, output: 'sweep', tune: ['K=tiled,unknown'] });
    assert.match(text, /K=tiled +[\d,]+\n/);
    assert.match(text, /K=unknown: .*exited with status 2/);
});

test('bad requests are refused', async () => {
    await assert.rejects(call('accept', {}), { code: -32602 });
    await assert.rejects(call('show', { results: ['x'.repeat(1 << 20)] }), { code: -32600 });
});

test('a cancelled call leaves no process, and others are served meanwhile', async () => {
    const controller = new AbortController();
    const running = call('profile', { build: 'build', case: ['hangs'] }, { signal: controller.signal });
    await waitUntil(() => existsSync('pid') && readFileSync('pid', 'utf8'));
    const folder = `/proc/${readFileSync('pid', 'utf8').trim()}`;
    // The current revision has no ping.
    await (hasHandshake ? client.ping() : client.discover());
    assert.ok(existsSync(folder));
    controller.abort();
    await assert.rejects(running);
    await waitUntil(() => !existsSync(folder));
    assert.match(await call('profile', naive), /^naive: up to date/m);
});

test('the client found nothing wrong in what the server sent', () => {
    assert.deepEqual(complaints, []);
});

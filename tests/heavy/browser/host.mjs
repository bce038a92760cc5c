import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { assertShows, collector, sharedReader } from '../../lib/browser.mjs';
import { findFiles } from '../../lib/native.mjs';

const shared = sharedReader();
const run = (program, ...words) => execFileSync(program, words, { encoding: 'utf8', stdio: 'pipe' });

cpSync(`${process.env.ROOT}/samples/host-matmul`, 'source', { recursive: true });
run('cmake', '--install', process.env.BUILD, '--prefix', 'prefix');
run(
    'cmake',
    '-S',
    'source',
    '-B',
    'build',
    '-DCMAKE_BUILD_TYPE=RelWithDebInfo',
    `-DCMAKE_PREFIX_PATH=${process.cwd()}/prefix`,
);
run('cmake', '--build', 'build', '--target', 'profile');

/** What Valgrind's own reader counts, for the line of its listing that holds `text`. */
function annotated(dump, text) {
    const lines = run('callgrind_annotate', '--show=Ir', '--auto=yes', dump).split('\n');
    return lines
        .find((line) => /^\s*\d/.test(line) && line.includes(text))
        .trim()
        .split(' ')[0];
}

test('the index leads to each case, whose lines are counted as Valgrind counts them', async () => {
    const { reader } = shared;
    const dump = findFiles('build/profiles/naive/01_details', /callgrind\.out\.\d+\.1$/)[0];
    await reader.open('build/profiles/index.html');
    const rows = await reader.rows('.ranking');
    assert.deepEqual(
        rows.map(([rank, name]) => rank + name),
        ['1tiledmatmul_tiled', '2naivematmul_naive'],
    );
    assert.equal(rows[1][2], `${annotated(dump, 'PROGRAM TOTALS')} instructions`);

    await reader.page.getByRole('link', { name: 'naive' }).press('Enter');
    await reader.page.waitForSelector('[role=tab]');
    assert.equal(await reader.text('.how-long .headline'), rows[1][2]);
    const statement = 'c[i][j] += a[i][k] * b[k][j];';
    const line =
        1 +
        readFileSync('source/matmul.c', 'utf8')
            .split('\n')
            .findIndex((text) => text.includes(statement));
    await reader.page.locator('.where tr', { hasText: statement }).getByRole('link').press('Enter');
    await reader.settle();
    assert.deepEqual(await reader.texts('tr:focus td'), [
        String(line),
        annotated(dump, statement),
        ' '.repeat(16) + statement,
    ]);
    await reader.page.keyboard.press('ArrowUp');
    assert.equal(await reader.text('.line-details h3'), `Line ${line - 1}`);
    await reader.choose('Shade by', { label: 'l1 read misses' });
    assert.equal(await reader.text('.line-details h3'), `Line ${line - 1}`);
    await reader.page.reload();
    assert.equal(await reader.text('.line-details h3'), `Line ${line - 1}`);

    await reader.tour((view, text) => {
        if (view === 'provenance') for (const fact of [/-O2/, /--tool=callgrind/, /\d s\b/]) assert.match(text, fact);
    });
});

test('a whole program ranks its functions', async () => {
    run('valgrind', '--tool=callgrind', '--callgrind-out-file=callgrind.out.1', 'build/matmul', 'naive');
    const reader = await shared.open('callgrind.out.1');
    assert.equal(await reader.text('article h2 .tag'), 'program');
    const [[name, cost]] = await reader.rows('.functions');
    assert.deepEqual([name, cost], ['matmul_naive', `${annotated('callgrind.out.1', ':matmul_naive')} instructions`]);
    await reader.tour();
});

test('a summary has its figures and hot lines, and says where the rest is', async () => {
    const [kernel] = JSON.parse(collector('show', 'build/profiles/naive', '--format', 'json')).kernels;
    const reader = await shared.open('build/profiles/naive/summary.json');
    assertShows(await reader.text('.how-long .headline'), kernel.metrics.instructions.median);
    assert.deepEqual(await reader.viewsWithData(), ['overview', 'details', 'source', 'provenance']);
    await reader.tour((view, text) => view === 'raw-data' && assert.match(text, /a summary does not hold it/));
});

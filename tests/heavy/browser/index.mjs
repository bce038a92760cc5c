import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { assertShows, collector, sharedReader } from '../../lib/browser.mjs';

const shared = sharedReader();
const run = (program, ...words) => execFileSync(program, words, { encoding: 'utf8', stdio: 'pipe' }).trim();
const git = (...words) => run('git', '-C', 'source', '-c', 'user.name=t', '-c', 'user.email=t@example.com', ...words);
const profile = (target) => spawnSync('cmake', ['--build', 'build', '--target', target]).status;
const longName = `a_case_with_${'a_very_long_name_'.repeat(5)}`;

mkdirSync('source');
writeFileSync(
    'source/work.c',
    `#include <stdio.h>
#include <stdlib.h>
volatile int sink;
__attribute__((noinline)) void work(int count) { for (int i = 0; i < count; i++) sink += i; }
int main(int argc, char **argv) {
    if (argc < 2) return fputs("no <size> was given\\n", stderr), 7;
    for (int call = 0; call < 4; call++) work(atoi(argv[1]));
}
`,
);
writeFileSync(
    'source/CMakeLists.txt',
    `cmake_minimum_required(VERSION 3.16)
project(cases C)
find_package(MsOpProfCollect REQUIRED)
add_executable(work work.c)
set(usual TARGET work KERNEL_NAME work LAUNCH_COUNT all)
msopprof_collect(${longName} \${usual} GROUP sizes ARGS 1000)
msopprof_collect(large \${usual} GROUP sizes ARGS 2000 LIMITS instructions:max=10)
msopprof_collect(unready \${usual} ARGS 1 SETUP sh -c "echo the disk is $0 && test -e mended" full)
msopprof_collect(unsized \${usual})
`,
);
git('init');
git('add', '.');
git('commit', '-m', 'first');
const firstCommit = git('rev-parse', 'HEAD').slice(0, 10);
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
assert.notEqual(profile('profile'), 0);

async function openIndex() {
    await shared.reader.open('build/profiles/index.html');
    return shared.reader;
}

test('failures come first, each with the end of its log, which is kept with the results', async () => {
    const reader = await openIndex();
    assert.equal(await reader.text('.card h2'), 'Failed');
    assert.deepEqual((await reader.texts('.failures b')).sort(), ['large', 'unready', 'unsized']);
    const logs = (await reader.texts('.failures pre')).join();
    assert.match(logs, /the disk is full/);
    assert.match(logs, /no <size> was given/);
    assert.match(readFileSync('build/profiles/unready.failure.log', 'utf8'), /the disk is full/);
    assert.equal(await reader.page.locator('a[href="./unready.failure.log"]').count(), 1);
});

test('a limit that needs no baseline has a page of changes, and pages lead back to the index', async () => {
    const reader = await openIndex();
    for (const [name, view] of [
        ['large', 'Comparison'],
        [longName, 'Overview'],
    ]) {
        await reader.page.getByRole('link', { name }).first().click();
        await reader.page.waitForSelector('[role=tab]');
        assert.deepEqual(await reader.texts('[aria-selected=true]'), [view]);
        await reader.page.getByRole('link', { name: 'All results' }).click();
        await reader.page.waitForURL(/profiles\/index\.html$/);
    }
});

test('hot lines are of one launch, like the headline', async () => {
    const reader = await shared.open('build/profiles/large');
    const [whole, hottest] = [await reader.exact('.how-long .headline'), await reader.exact('.where')];
    assert.ok(hottest <= whole && hottest > 0.9 * whole, `${hottest} of ${whole}`);
    assertShows(collector('show', 'build/profiles/large').match(/work\.c:4 +(\S+)/)[1], hottest);
    await reader.show('source');
    assert.equal(await reader.exact('tr.chosen'), hottest);
});

test('each row has its date and commit, and one from an earlier commit says so', async () => {
    git('commit', '--allow-empty', '-m', 'second');
    // Dates are to the second.
    run('sleep', '1');
    assert.notEqual(profile('profile-unsized'), 0);
    const dates = await (await openIndex()).texts('td.date');
    const isDated = (commit) => (text) => new RegExp(`^\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d${commit}$`).test(text);
    assert.equal(dates.filter(isDated(`commit ${git('rev-parse', 'HEAD').slice(0, 10)}`)).length, 1);
    assert.equal(dates.filter(isDated(`earlier commit ${firstCommit}`)).length, dates.length - 1);
});

test('long names and phones hide neither the status nor the ratio', async () => {
    for (const width of [1280, 1024, 380]) {
        await shared.reader.page.setViewportSize({ width, height: 700 });
        const reader = await openIndex();
        const edges = await reader.page.$$eval('td.status .tag, td.ratio data', (all) =>
            all.map((node) => node.getBoundingClientRect().right),
        );
        assert.equal(edges.length, 7);
        assert.deepEqual(
            edges.filter((right) => right <= 0 || right > width - 16),
            [],
        );
    }
});

test('the log goes once the case is mended', () => {
    writeFileSync(
        'source/CMakeLists.txt',
        readFileSync('source/CMakeLists.txt', 'utf8').replace('test -e mended', 'true'),
    );
    assert.equal(profile('profile-unready'), 0);
    assert.equal(existsSync('build/profiles/unready.failure.log'), false);
});

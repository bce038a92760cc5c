import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { test } from 'node:test';
import { assertShows, sharedReader } from '../../lib/browser.mjs';
import { findFiles, readBinSection, readRecords } from '../../lib/native.mjs';

const shared = sharedReader();
const recorded = (name) => `${process.env.DATA}/msprof/vendor-built/${name}/output`;
const total = (values) => values.reduce((sum, value) => sum + value, 0);

for (const [name, views] of Object.entries({
    'a2-all-in-one': ['roofline', 'cache', 'source', 'raw-data'],
    '950-all-in-one': ['roofline', 'cache', 'timeline', 'source', 'warp-stall', 'raw-data'],
    '950-instrtimeline': ['instruction-timeline'],
    '310p-roofline': ['roofline'],
    'sim-run': ['timeline', 'instruction-timeline', 'source'],
}))
    test(`every view of ${name} opens`, async () => {
        const reader = await shared.open(recorded(name));
        const filled = await reader.viewsWithData();
        assert.deepEqual(
            views.filter((view) => !filled.includes(view)),
            [],
        );
        await reader.tour();
    });

test('source lines, their instructions and their stalls are those of the bin', async () => {
    const folder = recorded('950-all-in-one');
    const [{ Lines: lines, Source: path }] = readBinSection(folder, 3).Files;
    const executed = (line) => total(line['Instructions Executed']);
    const [hottest, second] = [...lines].sort((a, b) => executed(b) - executed(a));
    const reader = await shared.open(folder);
    assertShows(await reader.text('.where td.number'), executed(hottest));

    await reader.page.locator('.where a').nth(1).click();
    await reader.settle();
    assert.equal(await reader.text('.line-details h3'), `Line ${second.Line}`);
    for (const line of lines) assertShows(await reader.text(`tr[data-line="${line.Line}"] data`), executed(line));
    const own = readBinSection(folder, 4).Instructions.filter(
        (each) => each['AscendC Inner Code'] === `${path}:${second.Line}`,
    );
    assert.deepEqual(
        (await reader.rows('.line-details')).map(([text]) => text).sort(),
        own.map((each) => each.Source).sort(),
    );

    await reader.show('warp-stall');
    const reasons = Object.entries(readBinSection(folder, 15).top_stall_reason_table).filter(([, count]) => count);
    const [names, counts] = [await reader.texts('.meter > :first-child'), await reader.texts('.meter .cost')];
    assert.equal(names.length, reasons.length);
    for (const [reason, count] of reasons) assertShows(counts[names.indexOf(reason)], count);

    const [rarest] = reasons.sort((a, b) => a[1] - b[1])[0];
    const waits = (line) => line['Stall Sampling(All Samples)']?.Details?.[rarest] ?? 0;
    await reader.page.getByRole('button', { name: rarest, exact: true }).click();
    assert.deepEqual(
        (await reader.rows('[data-card="Lines that wait most"]'))
            .map(([place, samples]) => [Number(place.split(':')[1]), Number(samples)])
            .sort(),
        lines
            .filter(waits)
            .map((line) => [line.Line, waits(line)])
            .sort(),
    );
});

for (const [name, view, cause] of [
    ['sim-run', 'warp-stall', /the simulator has no hardware counters/],
    ['a2-all-in-one', 'timeline', /this chip does not trace its pipes; --simulator/],
    ['a2-source-no-debug-line', 'source', /compiled with -g/],
    ['950-pcsampling-not-simt', 'warp-stall', /only a SIMT kernel/],
])
    test(`the empty ${view} of ${name} gives its cause, and advises no feature`, async () => {
        const reader = await shared.open(recorded(name));
        await reader.show(view);
        assert.match(await reader.text('.gap'), cause);
        assert.doesNotMatch(await reader.text('.gap'), /--feature/);
    });

test('the roofline’s verdict is that of the chosen launch', async () => {
    const verdicts = ['bound A', 'bound B'];
    verdicts.forEach((advice, index) => {
        const folder = `OPPROF_verdicts/k/${index}`;
        cpSync(dirname(findFiles(recorded('950-roofline'), /visualize_data\.bin$/)[0]), folder, { recursive: true });
        const path = `${folder}/visualize_data.bin`;
        const old = JSON.stringify(readBinSection(folder, 13).advice);
        const bytes = readFileSync(path, 'latin1').replace(old, JSON.stringify(advice).padEnd(old.length));
        execFileSync('chmod', ['-R', 'u+w', folder]);
        writeFileSync(path, bytes, 'latin1');
    });
    const reader = await shared.open('OPPROF_verdicts');
    await reader.show('roofline');
    for (const [index, verdict] of verdicts.entries()) {
        await reader.choose('Launch', { index });
        assert.equal(await reader.text('#panel .notice'), `The profiler’s verdict on launch #${index}: ${verdict}`);
    }
});

test('slices are those of the trace', async () => {
    const folder = recorded('950-all-in-one');
    const slices = JSON.parse(readFileSync(findFiles(folder, /trace\.json$/)[0])).traceEvents.filter(
        ({ ph }) => ph === 'X',
    );
    const reader = await shared.open(folder);
    await reader.show('timeline');
    assertShows(await reader.text('#panel h3'), slices.length);
    await reader.page.locator('.timeline').press('n');
    const [name, start, duration, lane] = await reader.texts('.slice dd');
    const slice = slices.find(({ pid, tid }) => lane === `${pid} · ${tid}`);
    assert.equal(name, slice.name);
    assertShows(start, slice.ts - Math.min(...slices.map(({ ts }) => ts)));
    assertShows(duration, slice.dur);
});

test('cache lines are those of the bin', async () => {
    const folder = recorded('a2-all-in-one');
    const records = readBinSection(folder, 14)['Cacheline Records'];
    const reader = await shared.open(folder);
    await reader.show('cache');
    assertShows(await reader.text('[data-card*=hits] dd'), total(records.map(({ Hit }) => Hit.Value[0])));
    assertShows(await reader.text('[data-card*=misses] dd'), total(records.map(({ Miss }) => Miss.Value[0])));
});

test('the selectors reach every launch of every kernel', async () => {
    const folder = recorded('950-multi-launch');
    const expected = findFiles(folder, /OpBasicInfo/)
        .flatMap(readRecords)
        .map((row) => `${row['Op Name']} ${Number(Number(row['Task Duration(us)']).toPrecision(4))}`);
    const reader = await shared.open(folder);
    const optionCount = (label) => reader.page.locator(`[aria-label=${label}] option`).count();
    const seen = [];
    await reader.show('details');
    for (let kernel = 0; kernel < (await optionCount('Kernel')); kernel++) {
        await reader.choose('Kernel', { index: kernel });
        for (let launch = 0; launch === 0 || launch < (await optionCount('Launch')); launch++) {
            if (launch) await reader.choose('Launch', { index: launch });
            const facts = await reader.texts('[data-card=Facts] dd');
            seen.push(`${facts[0]} ${parseFloat(facts.find((text) => text.endsWith(' us')))}`);
        }
    }
    assert.ok(expected.length > 2);
    assert.deepEqual(seen.sort(), expected.sort());
});

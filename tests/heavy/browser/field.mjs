import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { test } from 'node:test';
import { assertShows, collector, sharedReader } from '../../lib/browser.mjs';
import { findFiles, readBinSection, readCsv, readRecords } from '../../lib/native.mjs';

const shared = sharedReader();
const field = (name) => `${process.env.DATA}/msprof/field/${name}`;
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

for (const name of ['910b3-mix-2025-03', '910b2-basicinfo-cann852', 'three-kernels-2026-07', 'vector-wide-columns'])
    test(`${name} opens on its duration, rounded, with every digit behind it`, async () => {
        const durations = findFiles(field(name), /OpBasicInfo/)
            .flatMap(readRecords)
            .map((row) => Number(row['Task Duration(us)']));
        const reader = await shared.open(field(name));
        const headline = await reader.text('.how-long .headline');
        assertShows(headline, Math.max(...durations));
        assert.doesNotMatch(headline, /\.\d{4}/);
        assert.equal(await reader.exact('.how-long .headline'), Math.max(...durations));
        await reader.tour();
    });

for (const name of ['bin-early-schema', 'sim-60-cores-2025-03', 'sim-source-lines-cann852'])
    test(`every view of ${name} opens`, async () => (await shared.open(field(name))).tour());

test('uneven blocks, pipes and raw cells are those of the CSV', async () => {
    const [path] = findFiles(field('cube-spmm-2026-01'), /PipeUtilization/);
    const times = readRecords(path).map((row) => Number(row['aic_time(us)']));
    const reader = await shared.open(field('cube-spmm-2026-01'));
    await reader.show('details');
    const expected = [
        Math.min(...times),
        mean(times),
        Math.max(...times),
        times.indexOf(Math.max(...times)),
        100 * (1 - mean(times) / Math.max(...times)),
    ];
    const shown = await reader.texts('[data-unit=cube0] dd');
    expected.forEach((value, index) => assertShows(shown[index], value));
    const slowest = readRecords(path)[times.indexOf(Math.max(...times))];
    const [first] = await reader.rows('[data-card="Pipes by core"]');
    assert.equal(first[0], `block ${slowest.block_id} cube0`);
    assertShows(
        first[(await reader.texts('[data-card="Pipes by core"] th')).indexOf('mte2')],
        100 * slowest.aic_mte2_ratio,
    );
    assert.equal((await reader.texts('[data-unit=cube0] .column')).length, times.length);
    assert.equal(
        (await reader.texts('.tile .outlier')).length,
        times.filter((time) => Math.abs(time / mean(times) - 1) > 0.2).length,
    );
    assertShows(
        await reader.text('[data-metric=pipe_mte2_pct] data'),
        100 * mean(readRecords(path).map((row) => Number(row.aic_mte2_ratio))),
    );

    await reader.show('raw-data');
    await reader.choose('Table', {
        label: (await reader.page.locator('option').allTextContents()).find((title) =>
            title.startsWith('PipeUtilization'),
        ),
    });
    const [header, ...rows] = readCsv(path);
    assert.deepEqual(await reader.texts('.raw th'), header);
    assert.deepEqual(await reader.rows('.raw'), rows);
    await reader.page.getByRole('button', { name: 'aic_time(us)' }).press('Enter');
    assert.deepEqual(
        (await reader.rows('.raw')).map((row) => Number(row[2])),
        times.sort((a, b) => b - a),
    );
    await reader.page.getByRole('searchbox').fill(rows[5][2]);
    assert.deepEqual(await reader.rows('.raw'), [rows[5]]);
});

test('roofline points and memory bandwidths are those of the bin', async () => {
    const folder = field('bin-mix-roofline');
    const reader = await shared.open(folder);
    await reader.show('roofline');
    const charts = readBinSection(folder, 13).multiple_rooflines.filter(({ rooflines }) => rooflines.length);
    assert.ok(charts.length > 1);
    for (const { title, rooflines } of charts) {
        const rows = await reader.rows(`[data-card="${title}"]`);
        const exact = await reader.page.$$eval(`[data-card="${title}"] tbody tr`, (all) =>
            all.map((row) => [...row.querySelectorAll('data')].map(({ value }) => Number(value))),
        );
        assert.equal(rows.length, rooflines.length);
        rooflines.forEach(({ point, computility, bw }, row) => {
            assertShows(rows[row][1], point[0]);
            [point[1], computility, bw].forEach((tera, column) =>
                assert.ok(Math.abs(exact[row][1 + column] / 1e12 - tera) <= 1e-9 * tera),
            );
        });
    }
    await reader.show('details');
    const units = readBinSection(folder, 8).core_memory_map.flatMap((core) => core.memory_unit);
    for (const [number, path] of [
        [0, 'GM>L2'],
        [2, 'L2>L1'],
        [8, 'Cube>L0C'],
    ])
        assertShows(
            await reader.text(`[data-path="${path}"] text`),
            mean(units.filter((unit) => Number(unit.memory_path) === number).map(({ bandwidth }) => Number(bandwidth))),
        );
});

test('memory paths are of one core or of the whole chip, never of both', async () => {
    const folder = field('910b3-mix-2025-03');
    const rows = readRecords(findFiles(folder, /Memory(_\d+)?\.csv$/)[0]);
    const durationUs = Number(readRecords(findFiles(folder, /OpBasicInfo/)[0])[0]['Task Duration(us)']);
    const bytes = 1024 * rows.reduce((sum, row) => sum + (Number(row['read_main_memory_datas(KB)']) || 0), 0);
    const reader = await shared.open(folder);
    const card = '[data-card="Memory paths"]';
    const firstPath = async () => {
        await reader.page.locator(`${card} summary`).click();
        await reader.settle();
        return (await reader.rows(card)).find(([from, to]) => from === 'GM' && to === 'L2');
    };
    await reader.show('details');
    assert.match(await reader.text(`${card} .note`), /of one core/);
    assert.doesNotMatch((await firstPath()).join(), /MiB/);
    await reader.choose('Paths of', { label: 'The whole chip' });
    const [, , rate, volume] = await firstPath();
    assertShows(rate, bytes / durationUs / 1000);
    assertShows(volume, bytes / 2 ** 20);
});

test('the findings lead, beside where the time goes and what each would save', async () => {
    const folder = `${process.env.DATA}/msprof/steps/cummin/round_3`;
    const rows = readRecords(findFiles(folder, /PipeUtilization/)[0]);
    const durationUs = Number(readRecords(findFiles(folder, /OpBasicInfo/)[0])[0]['Task Duration(us)']);
    const times = rows.map((row) => Number(row['aiv_time(us)']));
    const { findings } = JSON.parse(collector('show', folder, '--format', 'json')).kernels[0].diagnosis;
    const reader = await shared.open(folder);
    assert.deepEqual((await reader.texts('.kernel h3')).slice(1, 3), ['What to try', 'Where the time goes']);
    const parts = await reader.texts('.recovery .legend > span');
    const part = (name) => parts.find((text) => text.endsWith(name));
    assertShows(part('scalar busy'), (100 * mean(rows.map((row) => Number(row['aiv_scalar_time(us)'])))) / durationUs);
    assertShows(part('the slowest core'), (100 * (Math.max(...times) - mean(times))) / durationUs);

    const place = findings.findIndex(({ rule }) => rule === 'imbalance');
    const row = reader.page.locator('.recovery tbody tr', { hasText: `${place + 1}. ` });
    const { gain } = findings[place];
    assertShows(await row.locator('.number').textContent(), durationUs * (1 - 1 / gain));
    const [whole, left] = [await row.locator('.bar').boundingBox(), await row.locator('.bar i').boundingBox()];
    assert.ok(Math.abs(left.width / whole.width - 1 / gain) < 0.01);
});

test('a block has its own memory paths', async () => {
    const folder = field('bin-mix-roofline');
    const core = readBinSection(folder, 8).core_memory_map.find(({ core_no: number }) => Number(number) === 3);
    const reader = await shared.open(folder);
    await reader.show('details');
    await reader.choose('Paths of', { label: 'Block 3' });
    assertShows(
        await reader.text('[data-path="L2>L1"] text'),
        Number(core.memory_unit.find((unit) => Number(unit.memory_path) === 2).bandwidth),
    );
});

test('no lane of a simulation is busy for longer than the timeline, and the slowest core is named', async () => {
    const reader = await shared.open(field('sim-60-cores-2025-03'));
    assert.deepEqual(await reader.texts('.recovery'), []);
    await reader.show('instruction-timeline');
    assert.ok((await reader.exact('[data-card="By lane"]')) <= (await reader.exact('.range')));
    assertShows((await reader.figures('[data-card="By core"]'))['It ends at'], await reader.exact('.range'));
    await reader.page.locator('[data-card="By core"] dd button').click();
    assert.ok((await reader.figures('.slice')).Lane.startsWith(await reader.text('[data-card="By core"] dd')));
    await reader.show('roofline');
    assert.match(await reader.text('.gap'), /the simulator has no hardware counters; run on a device for this\.$/);
});

test('the on-chip peak counts each byte once', async () => {
    const [path] = findFiles(field('triton-memory-info'), /\.json$/);
    const entries = JSON.parse(readFileSync(path)).Record[0].memory_info_array;
    const bytesAt = (step) => {
        const used = new Uint8Array(1 << 18);
        for (const { life_time_in_ir: life, offset, extent } of entries)
            if (life[0] <= step && step <= life[1]) for (const start of offset) used.fill(1, start, start + extent / 8);
        return used.reduce((sum, byte) => sum + byte, 0);
    };
    const reader = await shared.open(path);
    await reader.tour();
    await reader.show('onchip-memory');
    assertShows(
        await reader.text('#panel dd'),
        Math.max(...entries.map((entry) => bytesAt(entry.life_time_in_ir[0]))) / 1024,
    );
});

test('a comparison shows only the kernels that are asked for', async () => {
    const folder = field('three-kernels-2026-07');
    const [name, ...others] = findFiles(folder, /OpBasicInfo/)
        .flatMap(readRecords)
        .map((row) => row['Op Name']);
    const reader = await shared.open(folder, '--baseline', folder, '--limit', 'duration_us:+5%', '--kernel-name', name);
    const shown = await reader.texts('#comparison :is(.kernel-name, td.name, li b)');
    assert.ok(shown.includes(name));
    assert.deepEqual(
        others.filter((other) => other !== name && shown.includes(other)),
        [],
    );
});

test('a comparison draws the change, and fits a phone in the dark', async () => {
    const [slow, fast] = findFiles(field('910b2-vector-before-after'), /OpBasicInfo/).map(dirname);
    await shared.reader.page.setViewportSize({ width: 380, height: 700 });
    await shared.reader.page.emulateMedia({ colorScheme: 'dark' });
    const reader = await shared.open(slow, '--baseline', fast, '--limit', 'duration_us:+5%');
    assert.deepEqual(await reader.texts('[aria-selected=true]'), ['Comparison']);
    await reader.tour();
    await reader.show('comparison');
    const busyUs = (folder) =>
        mean(readRecords(findFiles(folder, /PipeUtilization/)[0]).map((row) => Number(row['aiv_scalar_time(us)'])));
    assertShows((await reader.rows('.pairs')).find(([name]) => name === 'scalar').at(-1), busyUs(slow) - busyUs(fast));
    assert.equal(await reader.text('.kernel-change .headline'), '5,929 µs → 22,123 µs ▲ +273.1%');
    assert.equal(await reader.text('#comparison .tag.bad'), 'exceeded');
    assert.ok((await reader.rows('.pairs')).length > 3);
});

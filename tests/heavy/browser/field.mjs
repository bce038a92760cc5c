import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { test } from 'node:test';
import { assertShows, sharedReader } from '../../lib/browser.mjs';
import { findFiles, readBinSection, readCsv, readRecords } from '../../lib/native.mjs';

const shared = sharedReader();
const field = (name) => `${process.env.DATA}/msprof/field/${name}`;
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

for (const name of ['910b3-mix-2025-03', '910b2-basicinfo-cann852', 'three-kernels-2026-07', 'vector-wide-columns'])
    test(`${name} opens on its duration, to the last digit`, async () => {
        const durations = findFiles(field(name), /OpBasicInfo/)
            .flatMap(readRecords)
            .map((row) => Number(row['Task Duration(us)']));
        const reader = await shared.open(field(name));
        assert.equal(await reader.text('.how-long .headline'), `${Math.max(...durations)} µs`);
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
        100 * (Math.max(...times) / mean(times) - 1),
    ];
    const shown = await reader.texts('[data-unit=cube0] dd');
    expected.forEach((value, index) => assertShows(shown[index], value));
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

test('a comparison draws the change, and fits a phone in the dark', async () => {
    const [slow, fast] = findFiles(field('910b2-vector-before-after'), /OpBasicInfo/).map(dirname);
    await shared.reader.page.setViewportSize({ width: 380, height: 700 });
    await shared.reader.page.emulateMedia({ colorScheme: 'dark' });
    const reader = await shared.open(slow, '--baseline', fast, '--limit', 'duration_us:+5%');
    await reader.tour();
    await reader.show('comparison');
    assert.equal(await reader.text('.kernel-change .headline'), '5,929 µs → 22,123 µs ▲ +273.1%');
    assert.equal(await reader.text('#comparison .tag.bad'), 'exceeded');
    assert.ok((await reader.rows('.pairs')).length > 3);
});

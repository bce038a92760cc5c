import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { assertShows, sharedReader } from '../../lib/browser.mjs';
import { readRecords } from '../../lib/native.mjs';

const shared = sharedReader();
const { DATA, NCU, NCU_REPORT, TOOLS } = process.env;

test('an Nsight Compute report shows what ncu itself prints', async () => {
    const metrics = [
        'gpu__time_duration.sum',
        'sm__throughput.avg.pct_of_peak_sustained_elapsed',
        'dram__bytes_read.sum.per_second',
    ];
    writeFileSync(
        'raw.csv',
        execFileSync(NCU, [
            '--import',
            NCU_REPORT,
            '--page',
            'raw',
            '--csv',
            '--print-units',
            'base',
            '--metrics',
            metrics.join(),
        ]),
    );
    const printed = readRecords('raw.csv').at(-1);
    const [durationNs, smPercent, dramBytesPerS] = metrics.map((name) => Number(printed[name].replaceAll(',', '')));

    const reader = await shared.open(NCU_REPORT, '--profiler', NCU);
    assert.equal(await reader.text('.kernel-name'), printed['Kernel Name']);
    assert.equal(await reader.exact('.how-long .headline'), durationNs / 1000);
    assert.match(await reader.text('.where tbody tr'), /^sharedBankConflicts\.cu:88.*tile\[.*27,795 samples/);
    assert.deepEqual(await reader.viewsWithData(), [
        'overview',
        'details',
        'roofline',
        'cache',
        'timeline',
        'source',
        'warp-stall',
        'raw-data',
        'provenance',
    ]);
    await reader.tour();
    await reader.show('details');
    assertShows(await reader.text('[data-metric=pipe_sm_pct] data'), smPercent);
    assertShows(await reader.text('[data-path="DRAM>L2"] text'), dramBytesPerS / 1e9);
    await reader.show('timeline');
    assert.ok((await reader.page.locator('.curve').first().getAttribute('d')).split('L').length > 100);
});

test('a ROCm trace shows the kernel and the copies of its CSV files', async () => {
    const folder = `${DATA}/rocprofv3/mat_mult`;
    const lengthUs = (row) => (row.End_Timestamp - row.Start_Timestamp) / 1000;
    const [launch] = readRecords(`${folder}/output_kernel_trace.csv`);
    const copies = readRecords(`${folder}/output_memory_copy_trace.csv`);
    const reader = await shared.open(`${folder}/output_results.pftrace`);
    assert.equal(await reader.text('.kernel-name'), launch.Kernel_Name);
    assert.equal(await reader.exact('.how-long .headline'), lengthUs(launch));
    assertShows(
        await reader.text('#program [title=copy_host_to_device_us] + dd'),
        copies.filter((row) => row.Direction.endsWith('HOST_TO_DEVICE')).reduce((sum, row) => sum + lengthUs(row), 0),
    );
    await reader.tour();
    await reader.show('timeline');
    assert.match(await reader.text('#panel h3'), /of the whole program$/);
    assertShows(
        (await reader.rows('[data-card="By name"]')).find(([name]) => name === launch.Kernel_Name)[2],
        lengthUs(launch),
    );
});

test('a ROCm counter is drawn in steps, on the timeline’s clock', async () => {
    // The trace opens with a later kernel than its earliest. From that one, the counter is set at 1 ms and at 3 ms.
    const script = [
        'process 7',
        'kernel 8000000 1000000 1 1 256 64 k',
        'kernel 5000000 1000000 1 2 256 64 k',
        'counter 6000000 1 ALLOCATE BYTES',
        'counter 8000000 2 ALLOCATE BYTES',
        '',
    ];
    writeFileSync('counted.pftrace', execFileSync(`${TOOLS}/pftrace`, ['7'], { input: script.join('\n') }));
    const reader = await shared.open('counted.pftrace');
    await reader.show('timeline');
    const corners = (await reader.page.locator('.curve').getAttribute('d'))
        .slice(1)
        .split('L')
        .map((corner) => corner.split(' ').map(Number));
    const [left, right] = await reader.page.$eval('.chart .grid', ({ x1, x2 }) => [x1.baseVal.value, x2.baseVal.value]);
    assert.deepEqual(
        corners.map(([x]) => Number(((4 * (x - left)) / (right - left)).toFixed(2))),
        [1, 3, 3, 4],
    );
    assert.deepEqual([corners[0][1], corners[2][1]], [corners[1][1], corners[3][1]]);
});

test('a kernel of 10,000 launches charts those listed and offers the slowest', async () => {
    const launches = Array.from(
        { length: 10000 },
        (_, index) => `kernel ${1e6 + 1e4 * index} ${index === 876 ? 9000 : 2000} 1 1 256 64 k`,
    );
    writeFileSync(
        'many.pftrace',
        execFileSync(`${TOOLS}/pftrace`, ['7'], { input: `process 7\n${launches.join('\n')}\n`, maxBuffer: 1 << 28 }),
    );
    const reader = await shared.open('many.pftrace');
    await reader.show('details');
    assert.match(await reader.text('#selectors'), /200 of 10,000 launches$/);
    assert.ok((await reader.texts('[data-card="The first 1,000 of 10,000 launches"] .column')).length >= 200);
    await reader.choose('Launch', { label: '#876 · 9 µs' });
    assert.deepEqual(
        (await reader.rows('[data-card=Metrics]')).find(([name]) => name === 'duration_us'),
        ['duration_us', '9', '2', 'µs'],
    );
});

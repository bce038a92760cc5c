import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Reader, assertShows, sharedReader, writeReport } from '../../lib/browser.mjs';
import { writeLaunch } from '../../lib/native.mjs';

const shared = sharedReader();

/** Two lanes take turns: each span is half a microsecond long, and starts a microsecond after the one before. */
function evenSpans(count) {
    return Array.from({ length: count }, (_, index) => {
        const lane = index % 2 ? 'VECTOR' : 'MTE2';
        return { name: lane, tid: lane, ts: 100 + index, dur: 0.5 };
    });
}

async function shownRange(reader) {
    await reader.settle();
    const [length, from] = await reader.page.$$eval('.range data', (all) => all.map(({ value }) => Number(value)));
    return { from, length };
}

/** How many of the canvas's pixels are coloured rather than grey. */
function colouredPixels(reader) {
    return reader.page.$eval('.timeline canvas', (canvas) => {
        const pen = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d', { willReadFrequently: true });
        pen.drawImage(canvas, 0, 0);
        const { data } = pen.getImageData(0, 0, canvas.width, canvas.height);
        return data.filter((red, at) => at % 4 === 0 && data[at + 3] > 128 && Math.abs(red - data[at + 2]) > 60).length;
    });
}

writeLaunch('OPPROF_small', { name: 'slow', durationUs: 30, spans: evenSpans(10) });
writeLaunch('OPPROF_small', { name: 'slow', index: 1, durationUs: 50 });
writeLaunch('OPPROF_small', { name: 'quick', durationUs: 7.25 });

test('tabs and selectors work by keyboard, and the address follows', async () => {
    const reader = await shared.open('OPPROF_small');
    const { keyboard } = reader.page;
    await keyboard.press('Tab');
    await keyboard.press('ArrowDown');
    assert.deepEqual(await reader.texts('.how-long .headline'), ['7.25 µs']);
    await keyboard.press('ArrowUp');
    assert.deepEqual(await reader.texts('.how-long .headline'), ['40 µs']);
    for (const [key, view] of [
        ['Tab'],
        ['Tab'],
        ['ArrowRight', 'Details'],
        ['End', 'Provenance'],
        ['ArrowRight', 'Overview'],
        ['ArrowLeft', 'Provenance'],
    ]) {
        await keyboard.press(key);
        if (view) assert.deepEqual(await reader.texts('[aria-selected=true]:focus'), [view]);
    }
    await reader.page.goBack();
    await reader.page.locator('#kernels a', { hasText: 'quick' }).press('Enter');
    await reader.page.waitForURL(/#view=overview&kernel=1/);
    await reader.page.reload();
    assert.deepEqual(await reader.texts('.kernel-name'), ['quick']);
});

test('a launch that lacks a view says that another has it', async () => {
    const reader = await shared.open('OPPROF_small', '--launch', '1');
    await reader.show('timeline');
    assert.match(await reader.text('.gap'), /^No timeline: it was measured for another launch/);
    await reader.choose('Launch', { label: '#0 · 30 µs' });
    assert.equal(await reader.text('#panel h3'), '10 spans in 2 lanes');
});

test('the address holds the launch’s own number', async () => {
    for (const [index, durationUs] of [
        [0, 10],
        [1, 20],
        [2, 90],
    ])
        writeLaunch('OPPROF_three', { name: 'k', index, durationUs, spans: evenSpans(100) });
    const reader = await shared.open('OPPROF_three');
    await reader.show('details');
    await reader.choose('Launch', { label: '#2 · 90 µs' });
    assert.match(reader.page.url(), /&launch=2$/);
    await reader.page.goto(reader.page.url().replace(/2$/, '1'));
    assert.equal(await reader.page.$eval('[aria-label=Launch]', (list) => list.selectedOptions[0].text), '#1 · 20 µs');
});

test('another launch or theme keeps the zoom, the tables and the scrolling', async () => {
    const reader = await shared.open('OPPROF_three');
    await reader.show('timeline');
    await reader.page.locator('.timeline').press('+');
    const table = reader.page.locator('[data-card="Longest slices"]');
    await table.getByRole('searchbox').fill('vector');
    await table.getByRole('button', { name: 'Start' }).click();
    await table.getByRole('button', { name: 'Show more' }).click();
    await reader.page.evaluate(() => scrollTo(0, 300));
    const place = async () => [
        await shownRange(reader),
        await reader.rows('[data-card="Longest slices"]'),
        await reader.page.evaluate(() => scrollY),
    ];
    const before = await place();
    assert.deepEqual([before[0].length, before[1].length, before[2]], [99.5 / 2, 25, 300]);
    await reader.choose('Launch', { index: 1 });
    assert.deepEqual(await place(), before);
    await reader.page.$eval('#theme', (button) => button.click());
    assert.deepEqual(await place(), before);
});

/** Twelve slices that all overlap, each a microsecond later and half a microsecond longer than the one before. */
const piledSpans = Array.from({ length: 12 }, (_, index) => ({
    name: `op${index}`,
    tid: 'SCALAR',
    ts: index,
    dur: 20 + index / 2,
}));

test('every overlapping slice is painted where a click picks it, and counts once in its lane', async () => {
    writeLaunch('OPPROF_piled', { name: 'k', durationUs: 40, spans: piledSpans });
    const reader = await shared.open('OPPROF_piled');
    await reader.show('timeline');
    const box = await reader.page.locator('.timeline canvas').boundingBox();
    for (const [level, { name }] of piledSpans.entries()) {
        const top = 48 + (level < 6 ? 20 * level : 120 + 5 * (level - 6));
        await reader.page.mouse.click(box.x + 75 + box.width / 2, box.y + top + 2);
        assert.equal((await reader.figures('.slice')).Slice, name);
    }
    assert.deepEqual(await reader.rows('[data-card="By lane"]'), [
        ['core0.veccore0 · SCALAR', '', '36.5', '100', '12'],
    ]);
});

test('the tables lead to the longest slices', async () => {
    const reader = await shared.open('OPPROF_piled');
    await reader.show('timeline');
    await reader.page.locator('[data-card="Longest slices"] td button').first().press('Enter');
    assert.deepEqual((await reader.texts('.slice dd')).slice(0, 3), ['op11', '11 µs', '25.5 µs']);
    await reader.page.locator('[data-card="By name"]').getByRole('button', { name: 'op4' }).click();
    assert.deepEqual((await reader.texts('.slice dd')).slice(0, 3), ['op4', '4 µs', '22 µs']);
});

test('a selected range gives what lies in it', async () => {
    const reader = await shared.open('OPPROF_three');
    const card = '[data-card="The selected range"]';
    await reader.show('timeline');
    for (const key of ['+', 's']) await reader.page.locator('.timeline').press(key);
    // From 24.875 to 74.625: whole slices start at 25 to 74.
    assert.equal((await reader.figures(card)).Slices, '50');
    assert.deepEqual(
        (await reader.rows(card)).slice(0, 2).map((row) => row[2]),
        ['12.5', '12.5'],
    );
    const box = await reader.page.locator('.timeline canvas').boundingBox();
    await reader.page.mouse.move(box.x + 150, box.y + 10);
    await reader.page.mouse.down();
    await reader.page.mouse.move(box.x + 75 + box.width / 2, box.y + 10, { steps: 2 });
    await reader.page.mouse.up();
    assert.equal((await reader.figures(card)).Slices, '25');
    await reader.page.keyboard.press('Escape');
    assert.deepEqual(await reader.texts(card), []);
});

test('the theme follows the system until it is switched', async () => {
    const reader = await shared.open('OPPROF_small');
    const isDark = () =>
        reader.page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)) < 60);
    assert.equal(await isDark(), false);
    await reader.page.emulateMedia({ colorScheme: 'dark' });
    assert.equal(await isDark(), true);
    await reader.page.locator('#theme').press('Enter');
    assert.equal(await isDark(), false);
    await reader.page.emulateMedia({ colorScheme: 'light' });
});

test('the first screen needs no script', async () => {
    const reader = await Reader.start(shared.browser, { javaScriptEnabled: false });
    await reader.open(writeReport('OPPROF_small'));
    assert.deepEqual(await reader.texts('.how-long .headline'), ['40 µs', '7.25 µs']);
    const { y, height } = await reader.page.locator('.advice').first().boundingBox();
    assert.ok(y + height < 800);
    assert.match(await reader.text('#no-script'), /need the page's script/);
    await reader.page.close();
});

test('100,000 spans zoom, pan and give their details', async () => {
    writeLaunch('OPPROF_full', { name: 'k', durationUs: 1e5, spans: evenSpans(1e5) });
    const reader = await shared.open('OPPROF_full');
    const { keyboard, mouse } = reader.page;
    await reader.show('timeline');
    assert.deepEqual(await reader.texts('.binned'), []);
    assert.deepEqual(await shownRange(reader), { from: 0, length: 99999.5 });
    const whole = await colouredPixels(reader);
    assert.ok(whole > 20000);

    await reader.page.locator('.timeline').press('+');
    assert.deepEqual(await shownRange(reader), { from: 99999.5 / 4, length: 99999.5 / 2 });
    await keyboard.press('ArrowRight');
    assert.ok((await shownRange(reader)).from > 30000);
    for (const key of ['0', 'ArrowDown', 'ArrowDown', 'n', 'n', 'n', 'p', 'f']) await keyboard.press(key);
    assert.deepEqual(await reader.texts('.slice dd'), ['VECTOR', '3 µs', '0.5 µs', 'core0.veccore0 · VECTOR']);
    assert.deepEqual(await shownRange(reader), { from: 2.5, length: 1.5 });
    assert.ok((await colouredPixels(reader)) < whole / 3);

    const box = await reader.page.locator('.timeline canvas').boundingBox();
    const [middle, third, firstLane] = [box.x + 75 + box.width / 2, (box.width - 150) / 3, box.y + 58];
    await mouse.move(middle + third, firstLane);
    await mouse.down();
    await mouse.move(middle - third, firstLane, { steps: 2 });
    await mouse.up();
    assertShows(String((await shownRange(reader)).from.toFixed(2)), 3.5);
    await mouse.click(middle, firstLane);
    assert.deepEqual((await reader.texts('.slice dd')).slice(0, 2), ['MTE2', '4 µs']);
    await keyboard.down('Control');
    await mouse.wheel(0, 100);
    await keyboard.up('Control');
    assert.ok((await shownRange(reader)).length > 2);
});

test('more spans are binned, saying so, with exact totals', async () => {
    writeLaunch('OPPROF_over', { name: 'k', durationUs: 1e5, spans: evenSpans(100002) });
    const reader = await shared.open('OPPROF_over');
    await reader.show('timeline');
    assert.match(await reader.text('.binned'), /^Binned: 100,002 spans/);
    assert.deepEqual(await reader.rows('[data-card="By name"]'), [
        ['MTE2', '', '25,001', '50,001'],
        ['VECTOR', '', '25,001', '50,001'],
    ]);
    assert.deepEqual(
        (await reader.rows('[data-card="By lane"]')).map((row) => row[2]),
        ['25,001', '25,001'],
    );
    assert.equal((await reader.rows('[data-card="Longest slices"]'))[0][1], '0.5');
    // Each lane is busy a quarter of the time, and a full lane is 16 pixels tall.
    const { width } = await reader.page.locator('.timeline canvas').boundingBox();
    const rows = (await colouredPixels(reader)) / (width - 150);
    assert.ok(rows >= 8 && rows <= 10, `${rows} rows of pixels`);
});

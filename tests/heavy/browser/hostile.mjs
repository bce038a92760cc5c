// Names, paths, source text and notes that look like markup.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { collector, sharedReader, writeReport } from '../../lib/browser.mjs';
import { writeLaunch } from '../../lib/native.mjs';

const shared = sharedReader();
const markup = `</script><!--<img src=x onerror=alert(1)>"'&amp;{{body}}%s算子`;

/** Every view must be free of the element, and those of `views` must show the text. */
function tourAsText(reader, views) {
    return reader.tour(async (view, text) => {
        assert.equal(await reader.page.locator('img').count(), 0, view);
        if (views.includes(view)) assert.ok(text.includes(markup), `${view} lacks the text:\n${text}`);
    });
}

test('in a trace', async () => {
    const spans = [{ name: markup, pid: markup, tid: markup, ts: 1, dur: 2 }];
    writeLaunch('OPPROF_a', { name: markup, durationUs: 3, spans });
    writeLaunch('OPPROF_a', { name: 'x'.repeat(200), durationUs: 1 });
    const reader = await shared.open('OPPROF_a', '--baseline', 'OPPROF_a');
    await tourAsText(reader, ['overview', 'comparison', 'details', 'raw-data']);
    await reader.show((await reader.viewsWithData()).find((view) => view.endsWith('timeline')));
    await reader.page.locator('.timeline').press('n');
    assert.equal(await reader.text('.slice dd'), markup);
    await reader.page.locator('.timeline canvas').hover({ position: { x: 400, y: 58 } });
    assert.equal(await reader.text('#tooltip'), `${markup}\n2 µs`);
});

test('in a summary, with controls spelled out', async () => {
    const kernel = {
        name: `${markup}\x1b[31m\u202e`,
        type: markup,
        grid: markup,
        advice: [markup],
        metrics: { duration_us: { unit: markup, samples: [2] } },
        hot_lines: [{ file: markup, line: 1, cost: 5 }],
    };
    writeFileSync(
        'summary.json',
        JSON.stringify({
            schema: 'msopprof-summary/v1',
            backend: 'msprof',
            name: markup,
            line_cost_unit: markup,
            kernels: [kernel],
            warnings: [markup],
            gaps: { roofline: markup },
            conditions: { chip: markup, [markup]: markup },
        }),
    );
    const reader = await shared.open('summary.json');
    assert.equal(await reader.text('.kernel-name'), `${markup}\\x1b[31m\\u202e`);
    assert.equal(await reader.page.locator('.where a').getAttribute('data-file'), markup);
    await tourAsText(reader, ['overview', 'details', 'roofline', 'source', 'provenance']);
});

test('in source text and arguments, beside bytes that are not UTF-8', async () => {
    mkdirSync('op');
    const code = `int main(void) { volatile int n = 0; while (n < 1000000) n++; return 0; } // ${markup} `;
    writeFileSync('op/<img>.c', Buffer.concat([Buffer.from(code), Buffer.from([0xff, 0x0a])]));
    execFileSync('cc', ['-g', '-o', 'op/program', 'op/<img>.c']);
    collector(
        '--backend',
        'callgrind',
        '--operator-path',
        'op',
        '--app',
        'program',
        '--app-arg',
        markup,
        '--output',
        '<img>',
    );
    const reader = await shared.open('<img>');
    assert.equal(await reader.page.title(), '<img>: profile');
    await tourAsText(reader, ['overview', 'source']);
    await reader.show('source');
    assert.equal(await reader.text('tr.chosen .text'), `${code}\ufffd`);
});

test('the policy stops a script or an image that gets in regardless', async () => {
    const path = writeReport('OPPROF_a');
    const intruder = '<script>document.title = "ran"</script><img src="local.png">';
    writeFileSync(path, readFileSync(path, 'utf8').replace('<main>', `<main>${intruder}`));
    await assert.rejects(shared.reader.open(path), ({ actual }) =>
        ['script-src', 'img-src'].every((rule) =>
            actual.some((complaint) => complaint.includes('Content Security Policy') && complaint.includes(rule)),
        ),
    );
    assert.notEqual(await shared.reader.page.title(), 'ran');
});

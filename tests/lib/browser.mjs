// Drives reports in headless Chromium. Every page is watched: a console message or a request fails its test.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { after, before } from 'node:test';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';

let reportCount = 0;

export function launchBrowser() {
    const executablePath = process.env.PATH.split(delimiter)
        .flatMap((folder) => ['chromium', 'chromium-browser'].map((name) => join(folder, name)))
        .find(existsSync);
    assert.ok(executablePath, 'chromium is not on PATH');
    // No name resolves, so that the browser's own services stay offline too.
    return chromium.launch({ executablePath, args: ['--host-resolver-rules=MAP * ~NOTFOUND', '--disable-gpu'] });
}

export function collector(...words) {
    return execFileSync('msopprof-collect', words, { encoding: 'utf8', stdio: 'pipe', maxBuffer: 1 << 28 });
}

/** Writes a report into the working directory, and returns its path. */
export function writeReport(result, ...options) {
    const path = resolve(`report-${reportCount++}.html`);
    collector('report', result, '-o', path, ...options);
    return path;
}

/** One browser tab, which opens report after report. */
export class Reader {
    static async start(browser, options = {}) {
        const reader = new Reader();
        const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
        Object.assign(reader, { page, complaints: [] });
        page.setDefaultTimeout(60000);
        page.on('console', (message) => reader.complaints.push(`console: ${message.text()}`));
        page.on('pageerror', (error) => reader.complaints.push(`error: ${error.stack}`));
        page.on('dialog', (dialog) => reader.complaints.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
        page.on('request', (request) => {
            if (!request.isNavigationRequest() || !request.url().startsWith('file:'))
                reader.complaints.push(`request: ${request.url()}`);
        });
        return reader;
    }

    async open(path) {
        await this.page.goto(pathToFileURL(path).href);
        this.assertQuiet();
    }

    assertQuiet() {
        assert.deepEqual(this.complaints.splice(0), []);
    }

    /** Charts are drawn in the frame after the one that lays them out. */
    async settle() {
        await this.page.evaluate(async () => {
            for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
        });
        this.assertQuiet();
    }

    async show(view) {
        await this.page.evaluate((id) => document.getElementById(`tab-${id}`).click(), view);
        await this.settle();
    }

    async choose(label, option) {
        await this.page.getByLabel(label, { exact: true }).selectOption(option);
        await this.settle();
    }

    texts(selector) {
        return this.page.$$eval(selector, (nodes) =>
            nodes.filter((node) => node.checkVisibility()).map((node) => node.textContent),
        );
    }

    async text(selector) {
        const [first] = await this.texts(selector);
        assert.notEqual(first, undefined, `nothing visible matches ${selector}`);
        return first;
    }

    /** Each row's cells, as text. */
    rows(selector) {
        return this.page.$$eval(`${selector} tbody tr`, (rows) =>
            rows.map((row) => [...row.cells].map((cell) => cell.textContent)),
        );
    }

    /** The figures of a list, by their labels. */
    figures(selector) {
        return this.page.$$eval(`${selector} dt`, (labels) =>
            Object.fromEntries(labels.map((label) => [label.textContent, label.nextElementSibling.textContent])),
        );
    }

    /** The exact value behind the first figure that matches. */
    async exact(selector) {
        return Number(await this.page.locator(`${selector} data`).first().getAttribute('value'));
    }

    /** The ids of the views that have data. */
    viewsWithData() {
        return this.page.$$eval('[role=tab]:not(.empty)', (tabs) => tabs.map(({ id }) => id.slice('tab-'.length)));
    }

    /** Opens every view and every folded part of it, and checks what must hold on all of them. */
    async tour(onView = async () => {}) {
        const filled = await this.viewsWithData();
        for (const view of await this.page.$$eval('[role=tab]', (tabs) => tabs.map(({ id }) => id.slice(4)))) {
            await this.page.evaluate((id) => {
                document.getElementById(`tab-${id}`).click();
                for (const details of document.querySelectorAll('main details')) details.open = true;
            }, view);
            if (filled.includes(view)) await this.settle();
            const { text, markup, overflow } = await this.page.evaluate(() => ({
                text: document.querySelector('main').innerText,
                markup: [...document.querySelectorAll('main svg')].map((chart) => chart.outerHTML).join(),
                overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
            }));
            assert.doesNotMatch(text + markup, /\bNaN\b|\bundefined\b|Infinity|\[object /, view);
            assert.equal(overflow, 0, `${view} is wider than the window`);
            if (!filled.includes(view)) assert.match(text, /^No [\w -]+: .{20}/, view);
            await onView(view, text);
        }
        this.assertQuiet();
    }
}

/** The figure that a text such as "1,234.5 µs" shows must be `expected`, rounded to the digits that it shows. */
export function assertShows(text, expected) {
    const [, digits, decimals = ''] = text.replaceAll(',', '').match(/(-?\d+(?:\.(\d+))?)/) ?? assert.fail(text);
    const error = Math.abs(Number(digits) - expected);
    assert.ok(
        error <= 0.5001 * 10 ** -decimals.length && error <= 0.05 * Math.abs(expected),
        `${text} for ${expected}`,
    );
}

/** One browser for the tests of a file. The returned object holds `reader` once they start. */
export function sharedReader() {
    const shared = {};
    before(async () => {
        shared.browser = await launchBrowser();
        shared.reader = await Reader.start(shared.browser);
    });
    after(() => shared.browser?.close());
    shared.open = async (result, ...options) => {
        await shared.reader.open(writeReport(result, ...options));
        return shared.reader;
    };
    return shared;
}

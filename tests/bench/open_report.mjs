// open_report.mjs PAGE: prints the milliseconds until its timeline is painted, and those of a frame while zooming.
// The first is the least of three runs, and the second the median of the frames.
import { pathToFileURL } from 'node:url';
import { Reader, launchBrowser } from '../lib/browser.mjs';

async function timeInPage() {
    while (!document.querySelector('.range data')) await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    const openMs = performance.now();
    const frames = [];
    for (const key of '+-'.repeat(20)) {
        const before = performance.now();
        document.querySelector('.timeline').dispatchEvent(new KeyboardEvent('keydown', { key }));
        await new Promise(requestAnimationFrame);
        frames.push(performance.now() - before);
    }
    return [openMs, frames.sort((a, b) => a - b)[frames.length / 2]];
}

const browser = await launchBrowser();
const runs = [];
for (let run = 0; run < 3; run++) {
    const reader = await Reader.start(browser);
    await reader.page.goto(`${pathToFileURL(process.argv[2])}#view=timeline`);
    runs.push(await reader.page.evaluate(timeInPage));
    reader.assertQuiet();
    await reader.page.close();
}
await browser.close();
console.log([0, 1].map((figure) => Math.round(Math.min(...runs.map((run) => run[figure])))).join(' '));

// open_report.mjs PAGE: prints how long it takes until its timeline is painted, and then to paint it at another zoom.
// Each is given in milliseconds by the clock and of the page's main thread's CPU time, and is the least of three runs.
import { pathToFileURL } from 'node:url';
import { Reader, launchBrowser } from '../lib/browser.mjs';

const frameCount = 40;

async function awaitPaint() {
    while (!document.querySelector('.range data')) await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    return performance.now();
}

async function zoomInAndOut(count) {
    const start = performance.now();
    for (const key of '+-'.repeat(count / 2)) {
        document.querySelector('.timeline').dispatchEvent(new KeyboardEvent('keydown', { key }));
        await new Promise(requestAnimationFrame);
    }
    return performance.now() - start;
}

async function timeOnce(browser, path) {
    const reader = await Reader.start(browser);
    const { page } = reader;
    const session = await page.context().newCDPSession(page);
    await session.send('Performance.enable');
    const cpuMs = async () =>
        1000 * (await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'ThreadTime').value;
    await page.goto(`${pathToFileURL(path)}#view=timeline`);
    const [openMs, openCpuMs] = [await page.evaluate(awaitPaint), await cpuMs()];
    const [zoomMs, zoomCpuMs] = [await page.evaluate(zoomInAndOut, frameCount), (await cpuMs()) - openCpuMs];
    reader.assertQuiet();
    await page.close();
    return [openMs, openCpuMs, zoomMs / frameCount, zoomCpuMs / frameCount];
}

const browser = await launchBrowser();
const runs = [];
while (runs.length < 3) runs.push(await timeOnce(browser, process.argv[2]));
await browser.close();
console.log(runs[0].map((_, figure) => Math.round(Math.min(...runs.map((run) => run[figure])))).join(' '));

// What the charts share: sizing, axes, colours, legends and the tooltip.
import { html, refill, svg } from './dom.js';
import { formatNumber, formatScaled, quantity } from './format.js';

export const seriesColorCount = 7;

/** @param {number} index */
export function seriesColor(index) {
    return `var(--series-${index % seriesColorCount})`;
}

/**
 * The present theme's value, for a canvas.
 * @param {string} name
 */
export function themeColor(name) {
    return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

/**
 * A background from none to the strongest that text can be read on.
 * @param {number} share
 * @param {string} [tone]
 */
export function shade(share, tone = 'accent') {
    return `background:rgb(var(--${tone}-rgb) / ${(0.55 * Math.min(share || 0, 1)).toFixed(3)})`;
}

/**
 * The content of a table's cell of the class `shaded`.
 * @param {Figure} percent
 */
export function shadedPercent(percent) {
    return html('div', { style: shade((percent ?? 0) / 100) }, quantity(percent, '%'));
}

/** A canvas holds the colours that it was painted with. */
export function repaintCharts() {
    for (const frame of document.querySelectorAll('.chart, .timeline')) frame.dispatchEvent(new Event('repaint'));
}

/**
 * Draws again at each new width, so that text keeps its size.
 * @param {(width: number) => Element} draw
 */
export function responsive(draw) {
    const frame = html('div', { class: 'chart' });
    let drawnWidth = 0;
    // Drawing changes the frame's height, which an observer may not do from inside its own callback.
    new ResizeObserver(() =>
        requestAnimationFrame(() => {
            if (frame.clientWidth && frame.clientWidth !== drawnWidth)
                refill(frame, draw((drawnWidth = frame.clientWidth)));
        }),
    ).observe(frame);
    frame.addEventListener('repaint', () => drawnWidth && refill(frame, draw(drawnWidth)));
    return frame;
}

/**
 * Sizes a canvas for the screen's density.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 */
export function canvasPen(canvas, width, height) {
    canvas.width = Math.round(width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
    canvas.style.width = `${width}px`;
    canvas.style.height = `${height}px`;
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
    pen.scale(devicePixelRatio, devicePixelRatio);
    return pen;
}

/**
 * About `count` round values from `low` to `high`.
 * @param {number} low
 * @param {number} high
 * @param {number} count
 */
export function roundTicks(low, high, count) {
    const rough = (high - low || 1) / Math.max(count, 1);
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
    const first = Math.ceil(low / step);
    return Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, index) =>
        Number(((first + index) * step).toPrecision(14)),
    );
}

/**
 * The microseconds in the unit that suits an axis of this length, and that unit.
 * @param {number} lengthUs
 * @returns {[number, string]}
 */
export function timeScale(lengthUs) {
    return lengthUs >= 1e4 ? [1000, 'ms'] : [1, 'µs'];
}

/**
 * @typedef {object} Axis
 * @property {string} title
 * @property {number} low
 * @property {number} high
 * @property {boolean} [logarithmic]
 * @property {(count: number) => number[]} [ticks]
 * @property {(value: number) => string} [label]
 */

/** @param {Axis} axis @param {number} from @param {number} to */
function scaleOf(axis, from, to) {
    const warp = axis.logarithmic ? Math.log10 : Number;
    const span = warp(axis.high) - warp(axis.low) || 1;
    return (/** @type {number} */ value) => from + ((to - from) * (warp(value) - warp(axis.low))) / span;
}

/** @param {Axis} axis @param {number} count */
function labelledTicks(axis, count) {
    let values = axis.ticks?.(count) ?? roundTicks(axis.low, axis.high, count);
    if (axis.logarithmic) {
        const powers = roundTicks(Math.log10(axis.low), Math.log10(axis.high), count);
        values = powers.filter(Number.isInteger).map((power) => 10 ** power);
    }
    const label = axis.label ?? (axis.high >= 1e5 ? formatScaled : formatNumber);
    return values.map((value) => ({ value, text: label(value) }));
}

/**
 * An empty chart with its grid and axes, and the scales to draw on it with.
 * @param {number} width
 * @param {number} height
 * @param {Axis} across
 * @param {Axis} up
 */
export function plot(width, height, across, up) {
    const box = { left: 58, right: width - 16, top: 24, bottom: height - 38 };
    const x = scaleOf(across, box.left, box.right);
    const y = scaleOf(up, box.bottom, box.top);
    const root = svg('svg', { width, height, role: 'img', 'aria-label': `${up.title} by ${across.title}` });
    for (const { value, text } of labelledTicks(up, (box.bottom - box.top) / 32))
        root.append(
            svg('line', { class: 'grid', x1: box.left, x2: box.right, y1: y(value), y2: y(value) }),
            svg('text', { x: box.left - 8, y: y(value) + 4, 'text-anchor': 'end' }, text),
        );
    for (const { value, text } of labelledTicks(across, (box.right - box.left) / 60))
        root.append(
            svg('line', {
                class: 'grid',
                x1: x(value),
                x2: x(value),
                y1: across.logarithmic ? box.top : box.bottom,
                y2: box.bottom + 4,
            }),
            svg('text', { x: x(value), y: box.bottom + 17, 'text-anchor': 'middle' }, text),
        );
    root.append(
        svg('text', { x: 0, y: 11 }, up.title),
        svg('text', { x: (box.left + box.right) / 2, y: height - 4, 'text-anchor': 'middle' }, across.title),
    );
    return { root, x, y, box };
}

/**
 * Columns side by side. `floor`, where given, is the lowest of the values that one column stands for.
 * @param {{label: string, value: Figure, floor?: Figure, hot?: boolean, tip: string}[]} columns
 * @param {string} acrossTitle
 * @param {Axis} up
 * @param {number} [mean]
 */
export function columnChart(columns, acrossTitle, up, mean) {
    return responsive((width) => {
        const last = columns.length - 1;
        const { root, x, y, box } = plot(
            width,
            170,
            {
                title: acrossTitle,
                low: -0.5,
                high: last + 0.5,
                label: (index) => columns[index].label,
                ticks: (count) =>
                    roundTicks(0, last, count).filter((index) => Number.isInteger(index) && index <= last),
            },
            up,
        );
        const thickness = Math.max(1, Math.min(48, 0.8 * (x(1) - x(0))));
        columns.forEach(({ value, floor, hot, tip }, index) => {
            const column = (/** @type {number} */ top, /** @type {string} */ tone) =>
                svg('rect', {
                    class: tone,
                    x: x(index) - thickness / 2,
                    width: thickness,
                    y: y(top),
                    height: box.bottom - y(top),
                    'data-tip': tip,
                });
            if (value !== null) root.append(column(value, `column ${hot ? 'hot' : ''} ${floor ? 'faint' : ''}`));
            if (floor) root.append(column(floor, 'column'));
        });
        if (mean) root.append(svg('line', { class: 'guide', x1: box.left, x2: box.right, y1: y(mean), y2: y(mean) }));
        return root;
    });
}

/** @param {[color: string, text: string][]} entries */
export function legend(entries) {
    return html(
        'p',
        { class: 'legend' },
        entries.map(([color, text]) => html('span', {}, html('i', { style: `background:${color}` }), text)),
    );
}

/** Any element with `data-tip` shows it under the pointer. A canvas may change its own as the pointer moves. */
export function installTooltip() {
    const tip = html('div', { id: 'tooltip', hidden: true });
    document.body.append(tip);
    document.addEventListener('pointermove', (event) => {
        const text = event.target instanceof Element && event.target.closest('[data-tip]')?.getAttribute('data-tip');
        tip.hidden = !text;
        if (!text) return;
        tip.textContent = text;
        const fitsBelow = event.clientY + 18 + tip.offsetHeight < innerHeight;
        tip.style.left = `${Math.max(4, Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 20))}px`;
        tip.style.top = `${fitsBelow ? event.clientY + 18 : event.clientY - tip.offsetHeight - 8}px`;
    });
    for (const type of ['scroll', 'keydown'])
        addEventListener(
            type,
            () => {
                tip.hidden = true;
            },
            true,
        );
}

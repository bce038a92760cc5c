// On-chip memory: each buffer by its lifetime and address, and the peak.
import { plot, responsive, roundTicks, seriesColor } from './chart.js';
import { part } from './data.js';
import { card, figures, html, note, svg } from './dom.js';
import { byteQuantity, cutNote, formatBytes, groupBy, highestOf, quantity } from './format.js';
import { dataTable } from './table.js';

/** @typedef {OnChipBuffer & {offset: number, size: number, first: number, last: number}} PlacedBuffer */

/** @param {OnChipBuffer} buffer @returns {buffer is PlacedBuffer} */
function isPlaced(buffer) {
    return buffer.offset !== null && buffer.size !== null && buffer.first !== null && buffer.last !== null;
}

/**
 * The most bytes in use at one step. Buffers that share addresses count once.
 * @param {PlacedBuffer[]} buffers
 */
function peakUse(buffers) {
    const byAddress = [...buffers].sort((a, b) => a.offset - b.offset);
    let peak = { bytes: 0, step: 0 };
    for (const step of [...new Set(buffers.map(({ first }) => first))].sort((a, b) => a - b)) {
        let bytes = 0;
        let covered = 0;
        for (const { offset, size, first, last } of byAddress) {
            if (first > step || last < step) continue;
            bytes += Math.max(0, offset + size - Math.max(offset, covered));
            covered = Math.max(covered, offset + size);
        }
        if (bytes > peak.bytes) peak = { bytes, step };
    }
    return peak;
}

/**
 * @param {PlacedBuffer[]} buffers
 * @param {number} top the highest address
 * @param {number} peakStep
 * @param {number} width
 */
function bufferChart(buffers, top, peakStep, width) {
    const unitBytes = top >= 4096 ? 1024 : 1;
    const low = Math.min(...buffers.map(({ first }) => first));
    const high = highestOf(buffers.map(({ last }) => last)) + 1;
    const { root, x, y, box } = plot(
        width,
        400,
        { title: 'program step', low, high, ticks: (count) => roundTicks(low, high, count).filter(Number.isInteger) },
        { title: `address (${unitBytes > 1 ? 'KiB' : 'bytes'})`, low: 0, high: top / unitBytes },
    );
    /** @type {{offset: number, first: number, last: number}[]} */
    const labelled = [];
    const names = [...new Set(buffers.map(({ name }) => name))];
    const area = (/** @type {PlacedBuffer} */ { size, first, last }) => size * (last - first + 1);
    for (const { name, location, offset, size, first, last } of [...buffers].sort((a, b) => area(b) - area(a))) {
        const [left, right] = [x(first), x(last + 1)];
        const [upper, lower] = [y((offset + size) / unitBytes), y(offset / unitBytes)];
        const color = seriesColor(names.indexOf(name));
        root.append(
            svg('rect', {
                class: 'buffer',
                x: left,
                y: upper,
                width: Math.max(right - left, 1),
                height: Math.max(lower - upper, 1.5),
                fill: color,
                stroke: color,
                'data-tip': `${name}\n${formatBytes(size)} at ${offset}, steps ${first} to ${last}\n${location ?? ''}`,
            }),
        );
        const covered = labelled.some((other) => other.offset === offset && other.first <= last && first <= other.last);
        if (!name || covered || lower - upper < 15 || right - left < 7 * name.length + 8) continue;
        labelled.push({ offset, first, last });
        root.append(svg('text', { class: 'inside', x: left + 4, y: (upper + lower) / 2 + 4 }, name));
    }
    const peakX = x(peakStep + 0.5);
    root.append(
        svg('line', { class: 'guide', x1: peakX, x2: peakX, y1: box.top - 6, y2: box.bottom }),
        svg('text', { x: Math.max(peakX, 130), y: box.top - 10, 'text-anchor': 'middle' }, 'peak'),
    );
    return root;
}

/** @param {Label} name @param {OnChipBuffer[]} buffers */
function scopeCard(name, buffers) {
    const placed = buffers.filter(isPlaced);
    const top = highestOf(placed.map(({ offset, size }) => offset + size));
    const peak = peakUse(placed);
    return card(
        `Buffers in ${name ?? 'on-chip memory'}`,
        placed.length > 0 && [
            figures([
                ['Peak in use', byteQuantity(peak.bytes)],
                ['At step', quantity(peak.step)],
                ['Highest address', byteQuantity(top)],
                ['Buffers', quantity(buffers.length)],
            ]),
            responsive((width) => bufferChart(placed, top, peak.step, width)),
        ],
        placed.length < buffers.length && note('Buffers with no known address or lifetime are only listed.'),
        dataTable(
            [
                { title: 'Buffer', value: (buffer) => buffer.name },
                { title: 'Size', unit: 'bytes', value: ({ size }) => size },
                { title: 'Offset', unit: 'bytes', value: ({ offset }) => offset },
                { title: 'First step', unit: '', value: ({ first }) => first },
                { title: 'Last step', unit: '', value: ({ last }) => last },
                {
                    title: 'Source',
                    value: ({ location }) => location,
                    show: ({ location }) => html('span', { title: location }, location?.split('/').pop()),
                },
            ],
            buffers,
            15,
        ),
    );
}

/** @param {Scope} scope @returns {Child[]} */
export function renderBuffers(scope) {
    const { rows, total } = part(scope, 'buffers') ?? { rows: [], total: 0 };
    return [
        ...[...groupBy(rows, (buffer) => buffer.scope)].map(([name, buffers]) => scopeCard(name, buffers)),
        cutNote(rows.length, total, 'buffer'),
    ];
}

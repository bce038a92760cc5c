// What a range of a timeline holds. Slices count for the part of them that lies inside it.
import { bar, card, figures, html, note } from './dom.js';
import { formatNumber, quantity, sumOf } from './format.js';
import { dataTable } from './table.js';
import { laneRows, laneTitle } from './timeline-layout.js';

/**
 * @typedef {import('./timeline-layout.js').TimelineRow} RangeRow
 * @typedef {{from: number, to: number}} TimeRange
 * @typedef {{row: RangeRow, lane: Lane, busyUs: number, estimated: boolean}} LaneLoad
 */

/** @param {Uint8Array} bins @param {number} binUs @param {TimeRange} range */
function binnedBusyUs(bins, binUs, { from, to }) {
    let busyUs = 0;
    for (let bin = Math.floor(from / binUs); bin < bins.length && bin * binUs < to; bin++)
        busyUs += (bins[bin] / 63) * (Math.min(to, (bin + 1) * binUs) - Math.max(from, bin * binUs));
    return busyUs;
}

/**
 * How long at least one of the lane's slices was open.
 * @param {Timeline} timeline
 * @param {RangeRow} row any of the lane's
 * @param {TimeRange} [range] by default, all
 * @returns {LaneLoad}
 */
export function laneLoad({ extentUs }, row, range) {
    const lane = /** @type {Lane} */ (row.lane);
    if (!range && lane.busyUs !== null) return { row, lane, busyUs: lane.busyUs, estimated: Boolean(lane.isEstimated) };
    const { from, to } = range ?? { from: 0, to: extentUs };
    if (row.busy)
        return { row, lane, busyUs: binnedBusyUs(row.busy, extentUs / row.busy.length, { from, to }), estimated: true };
    let [busyUs, covered] = [0, from];
    for (const { start, duration } of row.laneSlices) {
        const end = Math.min(to, start + duration);
        busyUs += Math.max(0, end - Math.max(start, covered));
        covered = Math.max(covered, end);
    }
    return { row, lane, busyUs, estimated: false };
}

/** @param {LaneLoad} load @param {Label} [unit] */
export function busyQuantity({ busyUs, estimated }, unit) {
    return html('span', {}, estimated && '~', quantity(busyUs, unit));
}

/**
 * The busiest first.
 * @param {LaneLoad[]} loads
 * @param {number} lengthUs
 * @param {(load: LaneLoad) => Child} link
 * @param {Column<LaneLoad>[]} [more]
 */
export function laneTable(loads, lengthUs, link, more = []) {
    const percent = (/** @type {LaneLoad} */ { busyUs }) => (lengthUs ? (100 * busyUs) / lengthUs : null);
    return dataTable(
        [
            { title: 'Lane', value: ({ lane }) => laneTitle(lane), show: link, class: 'name' },
            { title: '', value: percent, show: (load) => bar((percent(load) ?? 0) / 100), class: 'bar-cell' },
            { title: 'Busy', unit: 'us', value: ({ busyUs }) => busyUs, show: (load) => busyQuantity(load) },
            { title: 'Share', unit: '%', value: percent },
            ...more,
        ],
        [...loads].sort((a, b) => b.busyUs - a.busyUs),
        10,
    );
}

/** @param {Timeline} timeline @param {RangeRow[]} lanes @param {TimeRange} range */
function namesWithin({ names }, lanes, { from, to }) {
    /** @type {Map<number, {name: string, count: number, sumUs: number}>} */
    const totals = new Map();
    for (const { laneSlices } of lanes)
        for (const { start, duration, name } of laneSlices) {
            if (start >= to || (start < from && start + duration <= from)) continue;
            const total = totals.get(name) ?? { name: names?.[name] ?? 'unnamed', count: 0, sumUs: 0 };
            total.count++;
            total.sumUs += Math.min(to, start + duration) - Math.max(from, start);
            totals.set(name, total);
        }
    return [...totals.values()].sort((a, b) => b.sumUs - a.sumUs);
}

/**
 * @param {Timeline} timeline
 * @param {RangeRow[]} rows
 * @param {TimeRange} range
 * @param {(load: LaneLoad) => Child} laneLink
 */
export function rangeCard(timeline, rows, range, laneLink) {
    const lanes = laneRows(rows);
    const loads = lanes.map((row) => laneLoad(timeline, row, range)).filter(({ busyUs }) => busyUs > 0);
    const names = namesWithin(timeline, lanes, range);
    return card(
        'The selected range',
        figures([
            ['From', quantity(range.from, 'us')],
            ['To', quantity(range.to, 'us')],
            ['Length', quantity(range.to - range.from, 'us')],
            ['Slices', !timeline.binCount && quantity(sumOf(names.map(({ count }) => count)))],
            ['Busy lanes', `${formatNumber(loads.length)} of ${formatNumber(lanes.length)}`],
        ]),
        html(
            'div',
            { class: 'multiples' },
            loads.length > 0 && laneTable(loads, range.to - range.from, laneLink),
            names.length > 0 &&
                dataTable(
                    [
                        { title: 'Name', value: ({ name }) => name, class: 'name' },
                        { title: 'Summed', unit: 'us', value: ({ sumUs }) => sumUs },
                        { title: 'Spans', unit: '', value: ({ count }) => count },
                    ],
                    names,
                    10,
                ),
        ),
        note('A slice counts for the part of it that lies in the range.'),
    );
}

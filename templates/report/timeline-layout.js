// Arranges a timeline's lanes into rows.
import { groupBy, highestOf } from './format.js';

/** A lane's levels after the first `tallLevels` are thin, so that deep overlaps take little room and none is hidden. */
export const timelineGeometry = { rulerHeight: 26, groupHeight: 22, rowHeight: 20, thinHeight: 5, tallLevels: 6 };

/** Times are rounded, so slices that only touch may seem to overlap by a picosecond or two. */
const touchUs = 3e-6;

/**
 * @typedef {object} Slice
 * @property {number} start
 * @property {number} duration
 * @property {number} name an index, or -1, like `note`
 * @property {number} note
 * @property {number} [merged] how many spans it stands for
 * @property {Label} [title] in place of `name`, on a binned timeline
 */

/**
 * A group's heading, or one level of a lane: slices that overlap go on levels of their own.
 * @typedef {object} TimelineRow
 * @property {number} top
 * @property {number} height
 * @property {string} label
 * @property {Lane} [lane] absent for a heading
 * @property {Slice[]} slices by start
 * @property {Slice[]} laneSlices those of every level, by start, as they were measured
 * @property {number} longest the longest slice's duration
 * @property {Uint8Array} [busy] each bin, from 0 to 63
 */

/** @param {Lane} lane */
export function laneTitle({ group, name }) {
    return [group, name].filter(Boolean).join(' · ');
}

/** @param {number[]} numbers @returns {Slice[]} */
function slicesOf(numbers) {
    return Array.from({ length: numbers.length / 4 }, (_, index) => {
        const at = 4 * index;
        return { start: numbers[at], duration: numbers[at + 1], name: numbers[at + 2], note: numbers[at + 3] };
    }).sort((a, b) => a.start - b.start || b.duration - a.duration);
}

/** @param {Slice[]} slices */
function mergeOverlaps(slices) {
    /** @type {Slice[]} */
    const stretches = [];
    for (const slice of slices) {
        const last = stretches.at(-1);
        if (!last || last.start + last.duration <= slice.start + touchUs) stretches.push({ ...slice });
        else
            Object.assign(last, {
                duration: Math.max(last.duration, slice.start + slice.duration - last.start),
                merged: (last.merged ?? 1) + 1,
                note: -1,
            });
    }
    return stretches;
}

/**
 * Puts each slice on the first level that is free. A tree of the levels' earliest ends finds it, as there may be
 * thousands.
 * @param {Slice[]} slices
 */
function levelsOf(slices) {
    const size = 2 ** Math.ceil(Math.log2(slices.length + 1));
    const ends = new Float64Array(2 * size).fill(-Infinity);
    /** @type {Slice[][]} */
    const levels = [];
    for (const slice of slices) {
        let node = 1;
        while (node < size) node = 2 * node + (ends[2 * node] <= slice.start + touchUs ? 0 : 1);
        (levels[node - size] ??= []).push(slice);
        ends[node] = slice.start + slice.duration;
        while ((node >>= 1)) ends[node] = Math.min(ends[2 * node], ends[2 * node + 1]);
    }
    return levels;
}

/** @param {string} digits */
function decodeBins(digits) {
    const alphabet = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';
    const levels = new Uint8Array(128);
    [...alphabet].forEach((digit, level) => {
        levels[digit.charCodeAt(0)] = level;
    });
    return new TextEncoder().encode(digits).map((code) => levels[code]);
}

/** @param {Timeline} timeline */
export function layOutTimeline(timeline) {
    const { compare } = new Intl.Collator('en', { numeric: true });
    const lanes = [...timeline.lanes].sort((a, b) => compare(a.group, b.group) || compare(a.name, b.name));
    /** @type {TimelineRow[]} */
    const rows = [];
    let top = 0;
    /** @param {Partial<TimelineRow> & {height: number}} row */
    const addRow = (row) => {
        const longest = highestOf((row.slices ?? []).map(({ duration }) => duration));
        rows.push({ top, label: '', slices: [], laneSlices: [], longest, ...row });
        top += row.height;
    };
    const { groupHeight, rowHeight, thinHeight, tallLevels } = timelineGeometry;
    for (const [group, own] of groupBy(lanes, (lane) => lane.group)) {
        if (group) addRow({ label: group, height: groupHeight });
        for (const lane of own) {
            if (lane.bins) addRow({ label: lane.name, height: rowHeight, lane, busy: decodeBins(lane.bins) });
            const laneSlices = slicesOf(lane.spans ?? []);
            // Slices that are named after their lane say only that it was busy, and levels would add nothing.
            const isPlain = laneSlices.every(({ name }) => timeline.names?.[name] === lane.name);
            levelsOf(isPlain ? mergeOverlaps(laneSlices) : laneSlices).forEach((slices, level) => {
                const height = level < tallLevels ? rowHeight : thinHeight;
                addRow({ label: level ? '' : lane.name, height, lane, slices, laneSlices });
            });
        }
    }
    return { rows, height: top };
}

/**
 * The first row of each lane.
 * @param {TimelineRow[]} rows
 */
export function laneRows(rows) {
    return rows.filter(({ lane }, index) => lane && lane !== rows[index - 1]?.lane);
}

/**
 * The index of the first slice that starts at `time` or later.
 * @param {Slice[]} slices
 * @param {number} time
 */
export function sliceIndexFrom(slices, time) {
    let [low, high] = [0, slices.length];
    while (low < high) {
        const middle = (low + high) >> 1;
        if (slices[middle].start < time) low = middle + 1;
        else high = middle;
    }
    return low;
}

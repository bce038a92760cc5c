// Arranges a timeline's lanes into rows, and finds what lies at a place.
import { groupBy } from './format.js';

export const timelineGeometry = { rulerHeight: 26, groupHeight: 22, rowHeight: 20, depthLimit: 6 };

/** @typedef {{start: number, duration: number, name: number, note: number}} Slice */

/**
 * A group's heading, or one level of a lane: slices that overlap go on levels of their own.
 * @typedef {object} TimelineRow
 * @property {number} top
 * @property {number} height
 * @property {string} label
 * @property {Lane} [lane] absent for a heading
 * @property {Slice[]} slices by start
 * @property {number} longest the longest slice's duration
 * @property {Uint8Array} [busy] each bin, from 0 to 63
 */

/** @param {number[]} numbers */
function levelsOf(numbers) {
    const slices = Array.from({ length: numbers.length / 4 }, (_, index) => {
        const at = 4 * index;
        return { start: numbers[at], duration: numbers[at + 1], name: numbers[at + 2], note: numbers[at + 3] };
    }).sort((a, b) => a.start - b.start || b.duration - a.duration);
    // Where every slice has one name, the lane is about being busy, and levels would add nothing.
    const depthLimit = slices.every(({ name }) => name === slices[0].name) ? 1 : timelineGeometry.depthLimit;
    /** @type {Slice[][]} */
    const levels = [];
    /** @type {number[]} */
    const ends = [];
    for (const slice of slices) {
        // Times are rounded, so slices that only touch may seem to overlap by a picosecond or two.
        let level = ends.findIndex((end) => end <= slice.start + 3e-6);
        if (level < 0) level = Math.min(ends.length, depthLimit - 1);
        (levels[level] ??= []).push(slice);
        ends[level] = Math.max(ends[level] ?? 0, slice.start + slice.duration);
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
    /** @param {string} label @param {Lane} [lane] @param {Slice[]} [slices] */
    const addRow = (label, lane, slices = []) => {
        const height = lane ? timelineGeometry.rowHeight : timelineGeometry.groupHeight;
        const longest = slices.reduce((most, { duration }) => Math.max(most, duration), 0);
        rows.push({ top, height, label, lane, slices, longest, busy: lane?.bins ? decodeBins(lane.bins) : undefined });
        top += height;
    };
    for (const [group, own] of groupBy(lanes, (lane) => lane.group)) {
        if (group) addRow(group);
        for (const lane of own)
            (lane.spans ? levelsOf(lane.spans) : [[]]).forEach((slices, level) =>
                addRow(level ? '' : lane.name, lane, slices),
            );
    }
    return { rows, height: top };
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

/**
 * The slice at `time`, or else one within `slack` of it.
 * @param {TimelineRow} row
 * @param {number} time
 * @param {number} slack
 */
export function sliceAt({ slices, longest }, time, slack) {
    const near = slices
        .slice(sliceIndexFrom(slices, time - slack - longest), sliceIndexFrom(slices, time + slack))
        .filter(({ start, duration }) => start + duration >= time - slack)
        .reverse();
    return near.find(({ start, duration }) => start <= time && time <= start + duration) ?? near.at(0);
}

// Figures as people read them. The exact value stays in a <data> element.
import { html, note } from './dom.js';

/** @type {Intl.NumberFormat[]} by the number of decimals, since making one is slow */
const numberFormats = [];

/**
 * About four digits, as the collector's `figure_rounded` gives.
 * @param {number} value
 * @param {Label} [unit]
 */
export function formatNumber(value, unit) {
    const size = Math.abs(value);
    if (unit === '%' && value > 0 && value < 0.01) return '<0.01';
    if (size > 0 && size < 1e-5) return value.toPrecision(4);
    let decimals = size > 0 && size < 1000 ? 3 - Math.floor(Math.log10(size)) : 0;
    if (unit === '%') decimals = size >= 1 ? 1 : 2;
    numberFormats[decimals] ??= new Intl.NumberFormat('en-US', { maximumFractionDigits: decimals });
    return numberFormats[decimals].format(value);
}

/** @param {Label | undefined} unit */
export function unitLabel(unit) {
    return unit === 'us' ? 'µs' : (unit ?? '');
}

/** @param {Figure} value @param {Label} [unit] */
export function formatQuantity(value, unit) {
    if (value === null || !Number.isFinite(value)) return '–';
    const space = unit && unit !== '%' && unit !== '×' ? ' ' : '';
    return formatNumber(value, unit) + space + unitLabel(unit);
}

/** @param {Figure} value @param {Label} [unit] @param {string} [text] what to show instead */
export function quantity(value, unit, text) {
    if (value === null || !Number.isFinite(value)) return html('span', { class: 'absent', title: 'not measured' }, '–');
    return html('data', { value, title: value }, text ?? formatQuantity(value, unit));
}

/**
 * With a metric prefix, to three digits: 1.23 G.
 * @param {number} value
 * @param {string} [unit]
 */
export function formatScaled(value, unit = '') {
    const power = Math.max(0, Math.min(5, Math.floor(Math.log10(Math.abs(value) || 1) / 3)));
    const suffix = ['', 'k', 'M', 'G', 'T', 'P'][power] + unit;
    return Number((value / 1000 ** power).toPrecision(3)) + (unit ? ' ' : '') + suffix;
}

/** @param {number} bytes */
export function formatBytes(bytes) {
    const power = Math.max(0, Math.min(4, Math.floor(Math.log2(bytes || 1) / 10)));
    return `${Number((bytes / 1024 ** power).toFixed(2))} ${['B', 'KiB', 'MiB', 'GiB', 'TiB'][power]}`;
}

/** @param {Figure} bytes */
export function byteQuantity(bytes) {
    return quantity(bytes, null, formatBytes(bytes ?? 0));
}

/** @param {number} count @param {string} noun in the singular */
export function counted(count, noun) {
    return `${formatNumber(count)} ${noun}${count === 1 ? '' : /(s|ch)$/.test(noun) ? 'es' : 's'}`;
}

/** @param {number} shown @param {number} total @param {string} noun @param {string} [which] */
export function cutNote(shown, total, noun, which = 'first') {
    return total > shown && note(`This page holds the ${which} ${formatNumber(shown)} of ${counted(total, noun)}.`);
}

/** @param {Figure[]} values */
export function sumOf(values) {
    return values.reduce((/** @type {number} */ sum, value) => sum + (value ?? 0), 0);
}

/**
 * Of those that were measured; null if none was.
 * @param {Figure[]} values
 */
export function meanOf(values) {
    const count = values.filter((value) => value !== null).length;
    return count ? sumOf(values) / count : null;
}

/**
 * At least 0. Unlike `Math.max`, it takes any number of values.
 * @param {Figure[]} values
 */
export function highestOf(values) {
    return values.reduce((/** @type {number} */ highest, value) => Math.max(highest, value ?? 0), 0);
}

/**
 * @template Item, Key
 * @param {Item[]} items
 * @param {(item: Item) => Key} keyOf
 */
export function groupBy(items, keyOf) {
    /** @type {Map<Key, Item[]>} */
    const groups = new Map();
    for (const item of items) {
        const key = keyOf(item);
        if (!groups.get(key)?.push(item)) groups.set(key, [item]);
    }
    return groups;
}

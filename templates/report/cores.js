// Time per block, and how evenly the cores are loaded.
import { columnChart, shade, shadedPercent } from './chart.js';
import { card, chooser, figures, folded, html, note, refill } from './dom.js';
import { cutNote, formatQuantity, formatScaled, groupBy, highestOf, meanOf, quantity } from './format.js';
import { dataTable } from './table.js';

/** A core stands out when it is this far from the mean of its kind. */
const outlierShare = 0.2;

/** @type {{title: string, unit: string, value: (core: Core) => Figure}[]} */
const coreMeasures = [
    { title: 'Cycles', unit: 'cycles', value: (core) => core.cycles },
    { title: 'Time', unit: 'us', value: (core) => core.timeUs },
    { title: 'Data moved', unit: 'bytes', value: (core) => core.bytes },
    { title: 'Cache hit rate', unit: '%', value: (core) => core.hitPct },
];

/**
 * @param {Label} unit
 * @param {Core[]} cores of that unit, each with a time
 * @param {number} axisTop
 */
function blockTimeChart(unit, cores, axisTop) {
    const times = cores.map(({ timeUs }) => timeUs ?? 0);
    const mean = meanOf(times) ?? 0;
    const slowest = highestOf(times);
    const columns = cores.map(({ block, timeUs }) => ({
        label: String(block),
        value: timeUs,
        hot: (timeUs ?? 0) > mean * (1 + outlierShare),
        tip: `Block ${block} ${unit ?? ''}\n${formatQuantity(timeUs, 'us')}`,
    }));
    return html(
        'div',
        { 'data-unit': unit },
        html('h4', {}, unit),
        figures([
            ['Fastest', quantity(Math.min(...times), 'us')],
            ['Mean', quantity(mean, 'us')],
            ['Slowest', quantity(slowest, 'us')],
            ['Slowest core', cores.length > 1 && `block ${cores[times.indexOf(slowest)].block}`],
            ['Imbalance', quantity(100 * (1 - mean / slowest), '%')],
        ]),
        cores.length > 1 && columnChart(columns, 'block', { title: 'µs', low: 0, high: axisTop }, mean),
    );
}

/** @param {Core[]} cores */
function blockTimeCard(cores) {
    const timed = cores.filter(({ timeUs }) => timeUs !== null);
    const axisTop = highestOf(timed.map(({ timeUs }) => timeUs));
    return (
        timed.length > 0 &&
        card(
            'Time per block',
            html(
                'div',
                { class: 'multiples' },
                [...groupBy(timed, ({ unit }) => unit)].map(([unit, own]) => blockTimeChart(unit, own, axisTop)),
            ),
            note(
                'The imbalance is how far the mean, which is the dashed line, lies below the slowest. ',
                `Orange blocks are more than ${100 * outlierShare}% above it.`,
            ),
        )
    );
}

/** @param {Core[]} cores @param {typeof coreMeasures[0]} measure */
function occupancyTiles(cores, { unit, value }) {
    const highest = highestOf(cores.map(value));
    const means = new Map(
        [...groupBy(cores, (core) => core.unit)].map(([kind, own]) => [kind, meanOf(own.map(value))]),
    );
    /** @param {Core} core */
    const cell = (core) => {
        const figure = value(core);
        const excess = figure === null ? 0 : figure / (means.get(core.unit) ?? 0) - 1;
        const mark = excess > outlierShare ? '▲ ' : excess < -outlierShare ? '▼ ' : '';
        return html(
            'div',
            {
                class: mark ? 'outlier' : null,
                style: shade((figure ?? 0) / highest),
                'data-tip': `Block ${core.block} ${core.unit ?? ''}\n${formatQuantity(figure, unit)}`,
            },
            html('span', {}, core.unit),
            quantity(figure, unit, mark + formatScaled(figure ?? 0)),
        );
    };
    return [...groupBy(cores, ({ block }) => block)].map(([block, own]) =>
        html('div', { class: 'tile' }, html('b', {}, String(block ?? '')), own.map(cell)),
    );
}

/** @param {Cut<Core>} cores */
function occupancyCard({ rows, total }) {
    const measures = coreMeasures.filter(({ value }) => rows.some((core) => value(core) !== null));
    if (!measures.length) return null;
    const tiles = html('div', { class: 'tiles' }, occupancyTiles(rows, measures[0]));
    const titles = measures.map(({ title, unit }) =>
        unit === 'cycles' ? title : `${title} (${unit.replace('us', 'µs')})`,
    );
    return card(
        'Core occupancy',
        html(
            'div',
            { class: 'controls' },
            chooser('Show', titles, 0, (index) => refill(tiles, occupancyTiles(rows, measures[index]))),
            note(`▲ and ▼ mark a core more than ${100 * outlierShare}% from the mean of its kind.`),
        ),
        tiles,
        cutNote(rows.length, total, 'core'),
        folded('As a table', () =>
            dataTable(
                [
                    { title: 'Block', unit: '', value: ({ block }) => block },
                    { title: 'Unit', value: ({ unit }) => unit },
                    ...measures,
                ],
                rows,
            ),
        ),
    );
}

/** @param {Core[]} cores */
function corePipesCard(cores) {
    const names = [...new Set(cores.flatMap(({ pipes }) => pipes.map(([name]) => name)))];
    if (!names.length || cores.length < 2) return null;
    /** @param {string} name @returns {Column<Core>} */
    const pipeColumn = (name) => {
        const value = (/** @type {Core} */ { pipes }) => pipes.find((pipe) => pipe[0] === name)?.[1] ?? null;
        return { title: name, unit: '', value, class: 'number shaded', show: (core) => shadedPercent(value(core)) };
    };
    return card(
        'Pipes by core',
        dataTable(
            [
                { title: 'Core', value: ({ block, unit }) => `block ${block} ${unit ?? ''}` },
                { title: 'Time', unit: 'us', value: ({ timeUs }) => timeUs },
                ...names.map(pipeColumn),
            ],
            [...cores].sort((a, b) => (b.timeUs ?? 0) - (a.timeUs ?? 0)),
            10,
        ),
        note('How busy each pipe was, as the profiler gives it. The slowest core is first.'),
    );
}

/** @param {Cut<Core>} cores */
export function coreCards(cores) {
    return [blockTimeCard(cores.rows), corePipesCard(cores.rows), occupancyCard(cores)];
}

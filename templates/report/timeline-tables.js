// The tables under a timeline. Their names lead to places on it.
import { shadedPercent } from './chart.js';
import { bar, card, figures, html, linkButton, note } from './dom.js';
import { cutNote, groupBy, highestOf, quantity } from './format.js';
import { dataTable } from './table.js';
import { laneRows, laneTitle } from './timeline-layout.js';
import { laneLoad, laneTable } from './timeline-range.js';

/**
 * @typedef {import('./timeline-control.js').TimelineControl} Control
 * @typedef {object} Located
 * @property {import('./timeline-layout.js').TimelineRow} row
 * @property {import('./timeline-layout.js').Slice} slice
 * @property {string} name
 */

const longestSliceCount = 100;
const coreLaneLimit = 16;

/**
 * Every slice that is known, the longest first.
 * @param {Control} control
 * @returns {Located[]}
 */
function slicesByLength({ view: { timeline, rows } }) {
    if (!timeline.longest)
        return rows
            .flatMap((row) =>
                row.slices.map((slice) => ({ row, slice, name: timeline.names?.[slice.name] ?? 'unnamed' })),
            )
            .sort((a, b) => b.slice.duration - a.slice.duration);
    const rowOf = new Map(rows.map((row) => [row.lane, row]));
    return timeline.longest.map(([lane, start, duration, title]) => ({
        row: rowOf.get(timeline.lanes[lane]) ?? rows[0],
        slice: { start, duration, title, name: -1, note: -1 },
        name: title ?? 'unnamed',
    }));
}

/** @param {Control} control @param {Located[]} slices */
function longestCard(control, slices) {
    return card(
        'Longest slices',
        dataTable(
            [
                {
                    title: 'Slice',
                    value: ({ name }) => name,
                    show: ({ name, row, slice }) => linkButton(name, () => control.reveal(row, slice)),
                    class: 'name',
                },
                { title: 'Duration', unit: 'us', value: ({ slice }) => slice.duration },
                { title: 'Start', unit: 'us', value: ({ slice }) => slice.start },
                { title: 'Lane', value: ({ row }) => (row.lane ? laneTitle(row.lane) : null) },
            ],
            slices.slice(0, longestSliceCount),
            5,
        ),
    );
}

/** @param {Control} control @param {Located[]} slices */
function namesCard(control, slices) {
    const { nameTotals, nameCount } = control.view.timeline;
    const highest = highestOf(nameTotals.map((row) => row[2]));
    const longestOf = new Map([...slices].reverse().map((located) => [located.name, located]));
    /** @param {string} name */
    const link = (name) => {
        const longest = longestOf.get(name);
        if (!longest) return html('span', { title: name }, name);
        return linkButton(name, () => {
            control.search.value = name;
            control.highlight((other) => other === name);
            control.reveal(longest.row, longest.slice);
        });
    };
    return card(
        'By name',
        dataTable(
            [
                { title: 'Name', value: (row) => row[0], show: (row) => link(row[0]), class: 'name' },
                { title: '', value: (row) => row[2], show: (row) => bar(row[2] / highest), class: 'bar-cell' },
                { title: 'Summed', unit: 'us', value: (row) => row[2] },
                { title: 'Spans', unit: '', value: (row) => row[1] },
            ],
            nameTotals,
            10,
        ),
        note('Slices that run side by side are all added, so a sum can exceed the timeline.'),
        cutNote(nameTotals.length, nameCount, 'name', 'longest'),
    );
}

/**
 * For a timeline whose groups have lanes of the same names, as the cores of a chip have.
 * @param {Control} control
 * @param {import('./timeline-range.js').LaneLoad[]} loads
 */
function coresCard(control, loads) {
    const cores = [...groupBy(loads, ({ lane }) => lane.group)]
        .map(([group, own]) => ({ group, own, endUs: highestOf(own.map(({ lane }) => lane.endUs)) }))
        .sort((a, b) => b.endUs - a.endUs);
    const names = [...new Set(loads.map(({ lane }) => lane.name))].sort();
    if (cores.length < 2 || names.length > coreLaneLimit || !cores.every(({ group }) => /core/i.test(group)))
        return null;
    const { extentUs } = control.view.timeline;
    const link = (/** @type {typeof cores[0]} */ { own, group }) => control.laneLink(own[0].row, group);
    /** @param {string} name @returns {Column<typeof cores[0]>} */
    const pipeColumn = (name) => {
        const value = (/** @type {typeof cores[0]} */ { own }) => {
            const load = own.find(({ lane }) => lane.name === name);
            return load ? (100 * load.busyUs) / extentUs : null;
        };
        return { title: name, unit: '', value, class: 'number shaded', show: (core) => shadedPercent(value(core)) };
    };
    return card(
        'By core',
        figures([
            ['Slowest core', link(cores[0])],
            ['It ends at', quantity(cores[0].endUs, 'us')],
            ['The first ends at', quantity(cores[cores.length - 1].endUs, 'us')],
        ]),
        dataTable(
            [
                { title: 'Core', value: ({ group }) => group, show: link },
                { title: 'Ends at', unit: 'us', value: ({ endUs }) => endUs },
                ...names.map(pipeColumn),
            ],
            cores,
            10,
        ),
        note('How busy each pipe was, as a share of the whole timeline. Only cores that were traced are here.'),
    );
}

/** @param {Control} control */
export function timelineTables(control) {
    const { timeline, rows } = control.view;
    const slices = slicesByLength(control);
    const loads = laneRows(rows).map((row) => laneLoad(timeline, row));
    const lanes = laneTable(loads, timeline.extentUs, ({ row }) => control.laneLink(row), [
        { title: 'Spans', unit: '', value: ({ lane }) => lane.count },
    ]);
    return [
        longestCard(control, slices),
        html(
            'div',
            { class: 'cards' },
            namesCard(control, slices),
            card(
                'By lane',
                lanes,
                note(
                    'Where slices overlap, the time counts once.',
                    loads.some(({ estimated }) => estimated) && ' ~ marks an estimate from the bins.',
                ),
            ),
        ),
        coresCard(control, loads),
    ];
}

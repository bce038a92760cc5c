// Timeline and instruction timeline: the lanes, their totals, and counters sampled over time.
import { plot, responsive } from './chart.js';
import { isOfProgram, part } from './data.js';
import { bar, card, html, note, svg } from './dom.js';
import { counted, cutNote, formatQuantity, highestOf, unitLabel } from './format.js';
import { dataTable } from './table.js';
import { TimelineControl } from './timeline-control.js';

/** @param {Timeline} timeline */
function timelineCaveats({ binCount, spanCount, extentUs, lanelessCount, lanes, textsCut }) {
    return [
        binCount > 0 &&
            html(
                'p',
                { class: 'notice binned' },
                `Binned: ${counted(spanCount, 'span')} are too many for this page. `,
                `Each lane shows how busy it was in ` +
                    `${counted(binCount, 'step')} of ${formatQuantity(extentUs / binCount, 'us')}. `,
                'The totals below are exact.',
            ),
        lanelessCount > 0 &&
            note(
                `Only the first ${counted(lanes.length, 'lane')} are held; `,
                `${counted(lanelessCount, 'span')} lie in others.`,
            ),
        textsCut && note('There are too many different names and notes to hold; later ones are left out.'),
    ];
}

/** @param {Timeline} timeline */
function timelineTotals({ lanes, nameTotals, nameCount, extentUs }) {
    const longest = highestOf(nameTotals.map((row) => row[2]));
    return html(
        'div',
        { class: 'cards' },
        card(
            'By name',
            dataTable(
                [
                    { title: 'Name', value: (row) => row[0], class: 'name' },
                    { title: '', value: (row) => row[2], show: (row) => bar(row[2] / longest), class: 'bar-cell' },
                    { title: 'Total', unit: 'us', value: (row) => row[2] },
                    { title: 'Spans', unit: '', value: (row) => row[1] },
                ],
                nameTotals,
                10,
            ),
            cutNote(nameTotals.length, nameCount, 'name', 'longest'),
        ),
        card(
            'By lane',
            dataTable(
                [
                    { title: 'Lane', value: ({ group, name }) => `${group} ${name}`, class: 'name' },
                    {
                        title: '',
                        value: ({ totalUs }) => totalUs,
                        show: ({ totalUs }) => bar(totalUs / extentUs),
                        class: 'bar-cell',
                    },
                    { title: 'Total', unit: 'us', value: ({ totalUs }) => totalUs },
                    { title: 'Spans', unit: '', value: ({ count }) => count },
                ],
                [...lanes].sort((a, b) => b.totalUs - a.totalUs),
                10,
            ),
        ),
    );
}

/** @param {Series} series @param {{low: number, high: number}} times */
function seriesChart({ name, unit, stride, points }, times) {
    const high = highestOf(points.map(([, value]) => value));
    return html(
        'div',
        {},
        html('h4', { class: 'counter', title: name }, name),
        responsive((width) => {
            const { root, x, y, box } = plot(
                width,
                170,
                { title: 'time (µs)', ...times },
                { title: unitLabel(unit), low: 0, high: unit === '%' ? Math.max(100, high) : high || 1 },
            );
            const line = points.map(([time, value]) => `${x(time).toFixed(1)} ${y(value).toFixed(1)}`).join('L');
            root.append(
                svg('path', { class: 'area', d: `M${x(points[0][0])} ${box.bottom}L${line}V${box.bottom}z` }),
                svg('path', { class: 'curve', d: `M${line}` }),
            );
            root.addEventListener('pointermove', ({ offsetX }) => {
                const [time, value] = points.find(([at]) => x(at) >= offsetX) ?? points[points.length - 1];
                root.dataset.tip = `${formatQuantity(value, unit)} at ${formatQuantity(time, 'us')}`;
            });
            return root;
        }),
        stride > 1 && note(`The highest of every ${stride} samples.`),
    );
}

/** @param {Cut<Series>} series */
function seriesCard({ rows, total }) {
    const sampled = rows.filter(({ points }) => points.length);
    const times = sampled.flatMap(({ points }) => [points[0][0], points[points.length - 1][0]]);
    const range = { low: Math.min(...times), high: Math.max(...times) };
    return card(
        'Counters over time',
        html(
            'div',
            { class: 'multiples' },
            sampled.map((each) => seriesChart(each, range)),
        ),
        cutNote(rows.length, total, 'counter'),
    );
}

/** @param {Scope} scope @param {'timeline' | 'instructionTimeline'} name @returns {Child[]} */
export function renderTimeline(scope, name) {
    const timeline = part(scope, name);
    const series = name === 'timeline' && part(scope, 'series');
    return [
        timeline &&
            card(
                `${counted(timeline.spanCount, 'span')} in ${counted(timeline.lanes.length, 'lane')}` +
                    (isOfProgram(scope, name) ? ', of the whole program' : ''),
                timelineCaveats(timeline),
                new TimelineControl(timeline).elements(),
            ),
        timeline && timelineTotals(timeline),
        series && seriesCard(series),
    ];
}

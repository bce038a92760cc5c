// Timeline and instruction timeline: the lanes, their totals, and counters sampled over time.
import { plot, responsive, timeScale } from './chart.js';
import { isOfProgram, part } from './data.js';
import { card, html, note, svg } from './dom.js';
import { counted, cutNote, formatQuantity, highestOf, unitLabel } from './format.js';
import { TimelineControl } from './timeline-control.js';
import { timelineTables } from './timeline-tables.js';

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
                'The tables below still cover every span.',
            ),
        lanelessCount > 0 &&
            note(
                `Only the first ${counted(lanes.length, 'lane')} are held; `,
                `${counted(lanelessCount, 'span')} lie in others.`,
            ),
        textsCut && note('There are too many different names and notes to hold; later ones are left out.'),
    ];
}

/**
 * The corners of the curve. A level holds until the next point, and the last to the end.
 * @param {Series} series
 * @param {number} end
 */
function seriesCorners({ points, isLevel }, end) {
    if (!isLevel) return points;
    return points.flatMap(([time, value], index) => [
        [time, value],
        [points[index + 1]?.[0] ?? end, value],
    ]);
}

/** @param {Series} series @param {{low: number, high: number}} times */
function seriesChart(series, times) {
    const { name, unit, stride, points } = series;
    const high = highestOf(points.map(([, value]) => value));
    const corners = seriesCorners(series, times.high);
    const [divisor, timeUnit] = timeScale(times.high - times.low);
    return html(
        'div',
        {},
        html('h4', { class: 'counter', title: name }, name),
        responsive((width) => {
            const {
                root,
                x: across,
                y,
                box,
            } = plot(
                width,
                170,
                { title: `time (${timeUnit})`, low: times.low / divisor, high: times.high / divisor },
                { title: unitLabel(unit), low: 0, high: unit === '%' ? Math.max(100, high) : high || 1 },
            );
            const x = (/** @type {number} */ time) => across(time / divisor);
            const line = corners.map(([time, value]) => `${x(time).toFixed(1)} ${y(value).toFixed(1)}`).join('L');
            root.append(
                svg('path', { class: 'area', d: `M${x(points[0][0])} ${box.bottom}L${line}V${box.bottom}z` }),
                svg('path', { class: 'curve', d: `M${line}` }),
            );
            root.addEventListener('pointermove', ({ offsetX }) => {
                const point = points.filter(([at]) => x(at) <= offsetX).at(-1);
                const word = series.isLevel ? 'from' : 'at';
                root.dataset.tip = point
                    ? `${formatQuantity(point[1], unit)} ${word} ${formatQuantity(point[0], 'us')}`
                    : '';
            });
            return root;
        }),
        stride > 1 && note(`The highest of every ${stride} samples.`),
    );
}

/**
 * Counters that are on the timeline's clock get its origin and its extent.
 * @param {Cut<Series>} series
 * @param {Timeline | null} timeline
 */
function seriesCard({ rows, total }, timeline) {
    const clock = rows.every(({ isLevel }) => isLevel) ? timeline : null;
    /** @type {Series[]} */
    const sampled = rows
        .filter(({ points }) => points.length)
        .map((each) => ({
            ...each,
            points: each.points.map(([time, value]) => [time - (clock?.originUs ?? 0), value]),
        }));
    const times = sampled.flatMap(({ points }) => [points[0][0], points[points.length - 1][0]]);
    if (clock) times.push(0, clock.extentUs);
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
    const counters = series && seriesCard(series, timeline);
    if (!timeline) return [counters];
    const isShared = isOfProgram(scope, name);
    const control = new TimelineControl(timeline, isShared ? name : `${name} of ${scope.kernel?.name}`);
    return [
        card(
            `${counted(timeline.spanCount, 'span')} in ${counted(timeline.lanes.length, 'lane')}` +
                (isShared ? ', of the whole program' : ''),
            timelineCaveats(timeline),
            control.elements(),
        ),
        control.statistics,
        counters,
        ...timelineTables(control),
    ];
}

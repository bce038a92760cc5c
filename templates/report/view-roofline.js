// Roofline: each measured point under its bandwidth and compute ceilings, on log-log axes.
import { plot, responsive, seriesColor } from './chart.js';
import { onLaunch, part } from './data.js';
import { card, html, note, svg } from './dom.js';
import { formatNumber, formatScaled, groupBy, highestOf, quantity } from './format.js';
import { dataTable } from './table.js';

/**
 * The rate that the ceilings allow at the point's intensity.
 * @param {Roofline} roof
 */
function attainable({ bandwidth, peak, intensity }) {
    return Math.min(bandwidth && intensity ? bandwidth * intensity : Infinity, peak || Infinity);
}

/** @param {Roofline} roof */
function boundOf(roof) {
    if (!roof.bandwidth || !roof.peak || !roof.intensity) return null;
    return attainable(roof) < roof.peak ? 'memory' : 'compute';
}

/** @param {Roofline} roof */
function percentOfBound(roof) {
    return boundOf(roof) && roof.achieved !== null ? (100 * roof.achieved) / attainable(roof) : null;
}

/**
 * Whole decades around the positive values, with some air.
 * @param {Figure[]} values
 */
function decadesAround(values) {
    const powers = values.flatMap((value) => (value && value > 0 && value < Infinity ? [Math.log10(value)] : []));
    if (!powers.length) powers.push(0);
    return { low: 10 ** Math.floor(Math.min(...powers) - 0.3), high: 10 ** Math.ceil(Math.max(...powers) + 0.2) };
}

/** @param {Roofline} roof */
function roofName({ bandwidthName, computeName }) {
    return [bandwidthName, computeName].filter(Boolean).join(' · ');
}

/** @param {Roofline[]} roofs @param {number} width */
function rooflineChart(roofs, width) {
    const ridgeOf = (/** @type {Roofline} */ { peak, bandwidth }) => (peak && bandwidth ? peak / bandwidth : null);
    const across = decadesAround(roofs.flatMap((roof) => [roof.intensity, ridgeOf(roof)]));
    const up = decadesAround(
        roofs.flatMap((roof) => [roof.achieved, roof.peak, attainable(roof), (roof.peak ?? 0) / 30]),
    );
    const { root, x, y, box } = plot(
        width,
        Math.min(360, 0.85 * width),
        { title: 'operations per byte', logarithmic: true, ...across, label: (value) => formatScaled(value) },
        { title: 'operations per second', logarithmic: true, ...up },
    );
    const points = svg('g');
    /** @type {SVGElement[]} */
    const ceilingLabels = [];
    /** @type {{x: number, y: number}[]} */
    const taken = [];
    /**
     * Ceilings are often shared or close together, and one label then serves.
     * @param {string} text
     * @param {number} left
     * @param {number} top
     * @param {number} degrees
     */
    const label = (text, left, top, degrees) => {
        if (taken.some((place) => Math.abs(place.x - left) < 70 && Math.abs(place.y - top) < 14)) return;
        taken.push({ x: left, y: top });
        const transform = `translate(${left} ${top}) rotate(${degrees})`;
        ceilingLabels.push(
            svg('text', { transform, x: degrees ? 10 : -4, y: -5, 'text-anchor': degrees ? 'start' : 'end' }, text),
        );
    };
    roofs.forEach((roof, index) => {
        const { bandwidth, peak, intensity, achieved } = roof;
        const color = seriesColor(index);
        const ridge = ridgeOf(roof);
        if (ridge && bandwidth && peak) {
            const entry = Math.max(across.low, up.low / bandwidth);
            const [startX, startY, ridgeX, ridgeY] = [x(entry), y(entry * bandwidth), x(ridge), y(peak)];
            root.append(
                svg('path', { class: 'roof', stroke: color, d: `M${startX} ${startY}L${ridgeX} ${ridgeY}` }),
                svg('path', { class: 'roof flat', d: `M${ridgeX} ${ridgeY}H${box.right}` }),
            );
            label(
                formatScaled(bandwidth, 'B/s'),
                startX,
                startY,
                (Math.atan2(ridgeY - startY, ridgeX - startX) * 180) / Math.PI,
            );
            label(formatScaled(peak, 'Op/s'), box.right, ridgeY, 0);
        }
        if (!intensity || !achieved || intensity < 0 || achieved < 0) return;
        if (attainable(roof) < Infinity)
            root.append(
                svg('line', {
                    class: 'guide',
                    x1: x(intensity),
                    x2: x(intensity),
                    y1: y(achieved),
                    y2: y(attainable(roof)),
                }),
            );
        points.append(
            svg(
                'g',
                {
                    class: 'point',
                    'data-tip':
                        `${roofName(roof)}\n` +
                        `${formatScaled(achieved, 'Op/s')} at ${formatNumber(intensity)} Op/byte`,
                },
                svg('circle', { cx: x(intensity), cy: y(achieved), r: 9, fill: color }),
                svg('text', { x: x(intensity), y: y(achieved) + 4, 'text-anchor': 'middle' }, String(index + 1)),
            ),
        );
    });
    root.append(...ceilingLabels, points);
    return root;
}

/** @param {Roofline[]} roofs */
function rooflineTable(roofs) {
    /**
     * @param {string} title
     * @param {'achieved' | 'peak' | 'bandwidth'} key
     * @param {string} unit
     * @returns {Column<Roofline>}
     */
    const scaled = (title, key, unit) => ({
        title,
        unit: '',
        value: (roof) => roof[key],
        show: (roof) => quantity(roof[key], unit, formatScaled(roof[key] ?? 0, unit)),
    });
    /** @param {Roofline} roof */
    const key = (roof) =>
        html(
            'span',
            { title: roofName(roof) },
            html(
                'i',
                { class: 'key', style: `background:${seriesColor(roofs.indexOf(roof))}` },
                String(roofs.indexOf(roof) + 1),
            ),
            roofName(roof),
        );
    return dataTable(
        [
            { title: 'Point', value: roofName, show: key, class: 'name' },
            { title: 'Intensity', unit: 'Op/byte', value: ({ intensity }) => intensity },
            scaled('Achieved', 'achieved', 'Op/s'),
            scaled('Compute ceiling', 'peak', 'Op/s'),
            scaled('Bandwidth ceiling', 'bandwidth', 'B/s'),
            { title: 'Bound by', value: boundOf },
            {
                title: 'Of that bound',
                unit: '%',
                value: percentOfBound,
            },
        ],
        roofs,
    );
}

/** @param {Scope} scope @returns {Child[]} */
export function renderRoofline(scope) {
    const charts = groupBy(part(scope, 'rooflines')?.rows ?? [], ({ chart }) => chart ?? 'Roofline');
    const verdict = part(scope, 'verdict')?.[0];
    // The chart with a point nearest to its bound says most, so it comes first.
    const nearness = (/** @type {Roofline[]} */ roofs) => highestOf(roofs.map(percentOfBound));
    return [
        verdict && html('p', { class: 'notice' }, `The profiler’s verdict${onLaunch(scope)}: `, html('b', {}, verdict)),
        ...[...charts]
            .sort((a, b) => nearness(b[1]) - nearness(a[1]))
            .map(([title, roofs]) =>
                card(
                    title,
                    responsive((width) => rooflineChart(roofs, width)),
                    rooflineTable(roofs),
                    roofs.some(({ intensity, achieved }) => !intensity || !achieved) &&
                        note('A point that is zero or was not measured has no place on log axes, and is only listed.'),
                ),
            ),
        note(
            'Under the slope, bandwidth is the bound; under the flat part, compute. ',
            'A point far below both waits on latency.',
        ),
    ];
}

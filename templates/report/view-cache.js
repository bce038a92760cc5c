// Cache: heat maps, as a table when they have labels and as a field of cells when they do not.
import { canvasPen, responsive, shade, themeColor } from './chart.js';
import { part } from './data.js';
import { card, figures, folded, html } from './dom.js';
import { cutNote, formatNumber, formatQuantity, highestOf, quantity, sumOf, unitLabel } from './format.js';
import { dataTable } from './table.js';

/** @param {HeatMap} map */
function heatTop({ unit, values }) {
    return unit === '%' ? 100 : highestOf(values);
}

/** @param {HeatMap} map */
function labelledHeat(map) {
    const { columnLabels, rowLabels, values, unit } = map;
    const width = columnLabels.length || 1;
    const top = heatTop(map);
    const rows = Array.from({ length: Math.floor(values.length / width) }, (_, row) =>
        html(
            'tr',
            {},
            html('th', { scope: 'row' }, rowLabels[row]),
            values
                .slice(row * width, (row + 1) * width)
                .map((value) =>
                    html(
                        'td',
                        { class: 'number', style: shade((value ?? 0) / top) },
                        quantity(value, unit, formatNumber(value ?? 0, unit)),
                    ),
                ),
        ),
    );
    return html(
        'div',
        { class: 'scroll tall', tabindex: 0 },
        html(
            'table',
            { class: 'heat' },
            html(
                'thead',
                {},
                html(
                    'tr',
                    {},
                    html('th'),
                    columnLabels.map((label) => html('th', { class: 'number' }, label)),
                ),
            ),
            html('tbody', {}, rows),
        ),
    );
}

/**
 * Rows hold a power of two of cells, so that strides show as stripes.
 * @param {HeatMap} map
 * @param {number} width
 */
function heatField(map, width) {
    const { values, unit, title } = map;
    const perRow = 2 ** Math.ceil(Math.log2(Math.sqrt(2 * values.length)));
    const size = Math.min(24, Math.min(width, 640) / perRow);
    const top = heatTop(map);
    const canvas = html('canvas', { class: 'heat-field', role: 'img', 'aria-label': title });
    const pen = canvasPen(canvas, perRow * size, Math.ceil(values.length / perRow) * size);
    const gutter = size >= 6 ? 1 : 0;
    pen.fillStyle = themeColor('accent');
    values.forEach((value, cell) => {
        pen.globalAlpha = value ? 0.15 + (0.85 * value) / top : 0;
        pen.fillRect((cell % perRow) * size, Math.floor(cell / perRow) * size, size - gutter, size - gutter);
    });
    canvas.addEventListener('pointermove', (event) => {
        const cell = Math.floor(event.offsetY / size) * perRow + Math.floor(event.offsetX / size);
        canvas.dataset.tip = cell in values ? `Cell ${cell}\n${formatQuantity(values[cell], unit)}` : '';
    });
    return canvas;
}

/** @param {HeatMap} map */
function unlabelledHeat(map) {
    const { values, unit } = map;
    const used = values.map((value, cell) => ({ cell, value })).filter(({ value }) => value);
    return [
        figures([
            ['Total', unit !== '%' && quantity(sumOf(values), unit)],
            ['Highest', quantity(highestOf(values), unit)],
            ['Cells above zero', `${formatNumber(used.length)} of ${formatNumber(values.length)}`],
        ]),
        responsive((width) => heatField(map, width)),
        html('p', { class: 'legend' }, '0', html('i', { class: 'ramp' }), formatQuantity(heatTop(map), unit)),
        folded('As a table', () =>
            dataTable(
                [
                    { title: 'Cell', unit: '', value: ({ cell }) => cell },
                    { title: 'Value', unit: unit ?? '', value: ({ value }) => value },
                ],
                used.sort((a, b) => (b.value ?? 0) - (a.value ?? 0)),
                15,
            ),
        ),
    ];
}

/** @param {Scope} scope @returns {Child[]} */
export function renderCache(scope) {
    const maps = part(scope, 'heatMaps')?.rows ?? [];
    return [
        html(
            'div',
            { class: 'cards' },
            maps.map((map) => {
                const labelled = map.columnLabels.length > 0 || map.rowLabels.length > 0;
                const node = card(
                    labelled && map.unit ? `${map.title} (${unitLabel(map.unit)})` : map.title,
                    labelled ? labelledHeat(map) : unlabelledHeat(map),
                    cutNote(map.values.length, map.total, 'cell'),
                );
                node.classList.toggle('wide', labelled);
                return node;
            }),
        ),
    ];
}

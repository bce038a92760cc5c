// Warp stall: why warps wait, and where.
import { part } from './data.js';
import { bar, card, html } from './dom.js';
import { quantity, sumOf } from './format.js';
import { instructionTable, sourceLink } from './instructions.js';
import { mainStall } from './source-listing.js';
import { dataTable } from './table.js';

/** @param {Stall[]} stalls */
function stallSamples(stalls) {
    return sumOf(stalls.map(([, samples]) => samples));
}

/** @param {Stall[]} stalls */
export function stallMeters(stalls) {
    const total = stallSamples(stalls);
    return html(
        'div',
        { class: 'meters with-counts' },
        [...stalls]
            .sort((a, b) => b[1] - a[1])
            .map(([reason, samples], rank) =>
                html(
                    'div',
                    { class: 'meter' },
                    html('span', {}, reason),
                    bar(samples / total, rank ? '' : 'hot'),
                    quantity((100 * samples) / total, '%'),
                    html('span', { class: 'cost' }, quantity(samples, 'samples')),
                ),
            ),
    );
}

/** @param {Source | null} source */
function stalledLinesCard(source) {
    const lines = (source?.files ?? [])
        .flatMap(({ path, lines: own }) =>
            own.map(([line, , , stalls]) => ({ path, line, samples: stallSamples(stalls), reason: mainStall(stalls) })),
        )
        .filter(({ samples }) => samples)
        .sort((a, b) => b.samples - a.samples);
    return (
        lines.length > 0 &&
        card(
            'Lines that wait most',
            dataTable(
                [
                    {
                        title: 'Line',
                        value: ({ path, line }) => `${path}:${line}`,
                        show: ({ path, line }) => sourceLink(path, line),
                    },
                    { title: 'Samples', unit: 'samples', value: ({ samples }) => samples },
                    { title: 'Main stall', value: ({ reason }) => reason },
                ],
                lines,
                10,
            ),
        )
    );
}

/** @param {Scope} scope @returns {Child[]} */
export function renderStalls(scope) {
    const instructions = part(scope, 'instructions');
    const stalled = (instructions?.rows ?? []).filter((row) => row[6]).sort((a, b) => (b[6] ?? 0) - (a[6] ?? 0));
    return [
        html(
            'div',
            { class: 'cards' },
            card('Stall reasons', stallMeters(part(scope, 'stalls') ?? [])),
            stalledLinesCard(part(scope, 'source')),
        ),
        instructions &&
            stalled.length > 0 &&
            card('Instructions that wait most', instructionTable(stalled, instructions.files, 15)),
    ];
}

// Warp stall: why warps wait, and where.
import { part } from './data.js';
import { bar, card, chooser, html, linkButton, note, refill } from './dom.js';
import { quantity, sumOf } from './format.js';
import { instructionTable, sourceLink } from './instructions.js';
import { mainStall } from './source-listing.js';
import { dataTable } from './table.js';

/** @param {Stall[]} stalls */
function stallSamples(stalls) {
    return sumOf(stalls.map(([, samples]) => samples));
}

/** @param {Stall[]} stalls @param {(reason: string) => Child} [label] */
export function stallMeters(stalls, label = (reason) => reason) {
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
                    html('span', {}, label(reason)),
                    bar(samples / total, rank ? '' : 'hot'),
                    quantity((100 * samples) / total, '%'),
                    html('span', { class: 'cost' }, quantity(samples, 'samples')),
                ),
            ),
    );
}

/**
 * The lines that wait, the most first.
 * @param {Source | null} source
 * @param {Label} reason null for any
 */
function stalledLines(source, reason) {
    return (source?.files ?? [])
        .flatMap(({ path, lines }) =>
            lines.map(([line, , , stalls]) => ({
                path,
                line,
                samples: stallSamples(stalls.filter((stall) => !reason || stall[0] === reason)),
                main: mainStall(stalls),
            })),
        )
        .filter(({ samples }) => samples)
        .sort((a, b) => b.samples - a.samples);
}

/** @param {Scope} scope @param {Stall[]} stalls those that count @param {Label} reason null for any */
function stallPlaces(scope, stalls, reason) {
    const lines = stalledLines(part(scope, 'source'), reason);
    const total = Math.max(stallSamples(stalls), sumOf(lines.map(({ samples }) => samples)));
    const instructions = part(scope, 'instructions');
    const stalled = (instructions?.rows ?? [])
        .filter((row) => row[6] && (!reason || row[7] === reason))
        .sort((a, b) => (b[6] ?? 0) - (a[6] ?? 0));
    const lineTable = () =>
        dataTable(
            [
                {
                    title: 'Line',
                    value: ({ path, line }) => `${path}:${line}`,
                    show: ({ path, line }) => sourceLink(path, line),
                },
                { title: 'Samples', unit: 'samples', value: ({ samples }) => samples },
                { title: 'Share', unit: '%', value: ({ samples }) => (100 * samples) / total },
                { title: 'Main stall', value: ({ main }) => main },
            ],
            lines,
            10,
        );
    return {
        lines: lines.length ? lineTable() : note('No source line is known for these samples.'),
        instructions:
            instructions &&
            stalled.length > 0 &&
            card(
                reason ? `Instructions that wait mainly on ${reason}` : 'Instructions that wait most',
                instructionTable(stalled, instructions.files, 15),
            ),
    };
}

/** @param {Scope} scope @returns {Child[]} */
export function renderStalls(scope) {
    const stalls = [...(part(scope, 'stalls') ?? [])].sort((a, b) => b[1] - a[1]);
    const [lines, instructions] = [html('div'), html('div')];
    const reasons = stalls.map(([reason]) => reason);
    /** @param {number} index 0 for any reason */
    const showReason = (index) => {
        const places = stallPlaces(scope, index ? [stalls[index - 1]] : stalls, reasons[index - 1] ?? null);
        /** @type {HTMLSelectElement} */ (choice.querySelector('select')).selectedIndex = index;
        refill(lines, places.lines);
        refill(instructions, places.instructions);
    };
    const choice = chooser('Waiting on', ['any reason', ...reasons], 0, showReason);
    showReason(0);
    const meters = stallMeters(stalls, (reason) => linkButton(reason, () => showReason(reasons.indexOf(reason) + 1)));
    return [
        html(
            'div',
            { class: 'cards' },
            card('Stall reasons', meters, note('Choose a reason to see where it occurs.')),
            card('Lines that wait most', html('div', { class: 'controls' }, choice), lines),
        ),
        instructions,
    ];
}

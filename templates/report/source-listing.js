// One source file, with each line shaded by a measure. Long stretches that cost nothing are folded.
import { shade } from './chart.js';
import { sourceText } from './data.js';
import { button, html } from './dom.js';
import { counted, formatNumber, highestOf, quantity } from './format.js';

const listingContextLines = 6;

/** @typedef {{title: string, unit: Label, value: (line: SourceLine) => Figure}} LineMeasure */

/** @param {Stall[]} stalls */
export function mainStall(stalls) {
    return [...stalls].sort((a, b) => b[1] - a[1]).at(0)?.[0] ?? null;
}

/**
 * The collector stores a byte that is not UTF-8 as a private-use character.
 * @param {SourceFile} file
 */
function textsByLine(file) {
    /** @type {Map<number, string>} */
    const texts = new Map();
    for (const [first, lines] of sourceText(file) ?? [])
        lines.forEach((text, index) =>
            texts.set(first + index, text.replace(/[\uef80-\uefff\u202a-\u202e\u2066-\u2069]/g, '\ufffd')),
        );
    return texts;
}

/**
 * Splits the lines into runs near a measured line and runs far from any.
 * @param {number[]} numbers
 * @param {number[]} measured
 */
function listingRuns(numbers, measured) {
    const near = new Set(
        measured.flatMap((line) =>
            Array.from({ length: 2 * listingContextLines + 1 }, (_, step) => line - listingContextLines + step),
        ),
    );
    /** @type {{near: boolean, numbers: number[]}[]} */
    const runs = [];
    for (const number of numbers) {
        const run = runs.at(-1);
        if (run?.near === near.has(number)) run.numbers.push(number);
        else runs.push({ near: near.has(number), numbers: [number] });
    }
    return runs;
}

/**
 * @param {SourceFile} file
 * @param {LineMeasure} measure
 * @param {LineMeasure | undefined} registers
 */
export function sourceListing(file, measure, registers) {
    const texts = textsByLine(file);
    const measured = new Map(file.lines.map((line) => [line[0], line]));
    const numbers = [...new Set([...texts.keys(), ...measured.keys()])].sort((a, b) => a - b);
    const held = new Set(numbers);
    const top = highestOf(file.lines.map(measure.value));
    const hasStalls = file.lines.some((line) => line[3].length);

    /** @param {number} number */
    const lineRow = (number) => {
        const line = measured.get(number);
        const value = line ? measure.value(line) : null;
        const skips = texts.size > 0 && number > numbers[0] && !held.has(number - 1);
        return html(
            'tr',
            {
                class: skips ? 'after-gap' : null,
                'data-line': line && number,
                tabindex: line && -1,
                style: value ? shade(0.1 + (0.9 * value) / top, 'hot') : null,
            },
            html('td', { class: 'number line-number' }, String(number)),
            html('td', { class: 'number' }, value !== null && quantity(value, null, formatNumber(value, measure.unit))),
            registers && html('td', { class: 'number' }, line && quantity(registers.value(line))),
            hasStalls && html('td', { class: 'stall' }, line && mainStall(line[3])),
            html('td', { class: 'text' }, texts.get(number)),
        );
    };
    /** @param {number[]} run */
    const foldRow = (run) => {
        const row = html('tr', { class: 'fold' });
        row.append(
            html(
                'td',
                { colspan: 5 },
                button(`Show ${counted(run.length, 'line')}`, () => row.replaceWith(...run.map(lineRow))),
            ),
        );
        return row;
    };
    const rows = listingRuns(numbers, [...measured.keys()]).flatMap((run) =>
        run.near || run.numbers.length < listingContextLines ? run.numbers.map(lineRow) : [foldRow(run.numbers)],
    );
    return html(
        'table',
        { class: 'listing' },
        html(
            'thead',
            {},
            html(
                'tr',
                {},
                html('th', { class: 'number' }, 'Line'),
                html('th', { class: 'number' }, measure.title),
                registers && html('th', { class: 'number' }, 'Registers'),
                hasStalls && html('th', {}, 'Main stall'),
                html('th', { class: 'text' }, 'Source'),
            ),
        ),
        html('tbody', {}, rows),
    );
}

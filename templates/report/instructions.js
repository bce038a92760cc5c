// Tables of instructions.
import { catalog } from './data.js';
import { html } from './dom.js';
import { dataTable } from './table.js';

/**
 * A link that opens the Source view on that line.
 * @param {string} file
 * @param {number} line
 */
export function sourceLink(file, line) {
    return html(
        'a',
        { href: '#view=source', 'data-file': file, 'data-line': line, title: file },
        `${file.split('/').pop()}:${line}`,
    );
}

/**
 * @param {Instruction[]} rows
 * @param {string[] | null} files null leaves out the addresses and the links to the source
 * @param {number} pageSize
 */
export function instructionTable(rows, files, pageSize) {
    const unit = catalog().lineCostUnit;
    const fileOf = (/** @type {Instruction} */ row) => (row[8] === null ? null : (files?.[row[9] ?? -1] ?? null));
    /**
     * A column that only repeats the cost says nothing.
     * @param {4 | 6} index
     */
    const unlessCost = (index) => {
        const repeats = unit && rows.every((row) => row[index] === row[3]);
        return (/** @type {Instruction} */ row) => (repeats ? null : row[index]);
    };
    return dataTable(
        [
            { title: 'Address', value: (row) => files && row[0], class: 'code' },
            { title: 'Instruction', value: (row) => row[1], class: 'code instruction' },
            { title: 'Cost', unit: unit ?? '', value: (row) => (unit ? row[3] : null) },
            { title: 'Executed', unit: '', value: unlessCost(4) },
            { title: 'Registers', unit: '', value: (row) => row[5] },
            { title: 'Stalls', unit: 'samples', value: unlessCost(6) },
            { title: 'Pipe', value: (row) => row[2] },
            { title: 'Main stall', value: (row) => row[7] },
            {
                title: 'Source',
                value: (row) => fileOf(row) && `${fileOf(row)}:${row[8]}`,
                show: (row) => fileOf(row) && sourceLink(fileOf(row) ?? '', row[8] ?? 0),
            },
        ],
        rows,
        pageSize,
    );
}

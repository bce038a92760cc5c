// Raw data: the profiler's own tables, with each cell as it was written.
import { part } from './data.js';
import { chooser, html, refill } from './dom.js';
import { cutNote } from './format.js';
import { dataTable } from './table.js';

/**
 * Null unless the whole cell is a number, which may have commas between thousands.
 * @param {Label} cell
 */
function cellNumber(cell) {
    return cell && /^[-+]?(\d+|\d{1,3}(,\d{3})+)(\.\d*)?(e[-+]?\d+)?$/i.test(cell)
        ? Number(cell.replaceAll(',', ''))
        : null;
}

/** @param {RawTable} table */
function rawTable({ columns, cells, total }) {
    const width = columns.length || 1;
    const rows = Array.from({ length: Math.floor(cells.length / width) }, (_, row) =>
        cells.slice(row * width, (row + 1) * width),
    );
    return [
        dataTable(
            columns.map((title, column) => ({
                title,
                unit: rows.some((row) => cellNumber(row[column]) !== null) ? '' : undefined,
                value: (/** @type {Label[]} */ row) => row[column] ?? '',
                rank: (/** @type {Label[]} */ row) => cellNumber(row[column]),
            })),
            rows,
            100,
        ),
        cutNote(rows.length, total, 'row'),
    ];
}

/** @param {Scope} scope @returns {Child[]} */
export function renderRawData(scope) {
    const { rows: tables, total } = part(scope, 'tables') ?? { rows: [], total: 0 };
    const content = html('div', { class: 'raw' }, rawTable(tables[0]));
    return [
        html(
            'div',
            { class: 'card' },
            html(
                'div',
                { class: 'controls' },
                chooser(
                    'Table',
                    tables.map(({ title }) => title),
                    0,
                    (index) => refill(content, rawTable(tables[index])),
                ),
            ),
            content,
            cutNote(tables.length, total, 'table'),
        ),
    ];
}

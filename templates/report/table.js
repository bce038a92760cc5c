// A table that sorts, searches, and shows a page of rows at a time.
import { button, html, refill } from './dom.js';
import { counted, formatNumber, quantity, unitLabel } from './format.js';

const textOrder = new Intl.Collator('en', { numeric: true });

/**
 * Absent values go last in either direction.
 * @param {string | number | null} a
 * @param {string | number | null} b
 * @param {number} direction
 */
function compareCells(a, b, direction) {
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    if (typeof a === 'number' && typeof b === 'number') return direction * (a - b);
    return direction * textOrder.compare(String(a), String(b));
}

/** @template Row @param {Column<Row>} column */
function cellClass(column) {
    return column.class ?? (column.unit === undefined ? null : 'number');
}

/** @template Row @param {Column<Row>} column @param {Row} row */
function tableCell(column, row) {
    const value = column.value(row);
    let content = column.show?.(row);
    if (!column.show && column.unit !== undefined && typeof value !== 'string')
        content = quantity(value, null, formatNumber(value ?? 0, column.unit));
    else if (!column.show) content = html('span', { title: column.class === 'name' && value }, String(value ?? ''));
    return html('td', { class: cellClass(column) }, content);
}

/** @template Row @param {Column<Row>} column @param {() => void} sort */
function headingCell(column, sort) {
    const unit = unitLabel(column.unit);
    const title = unit && unit !== column.title.toLowerCase() ? `${column.title} (${unit})` : column.title;
    return html('th', { class: cellClass(column), scope: 'col' }, title && button(title, sort));
}

/**
 * Columns with no value at all are left out.
 * @template Row
 * @param {Column<Row>[]} allColumns
 * @param {Row[]} rows
 * @param {number} [pageSize]
 */
export function dataTable(allColumns, rows, pageSize = 50) {
    const columns = allColumns.filter((column) => !rows.length || rows.some((row) => column.value(row) !== null));
    let ordered = rows;
    let limit = pageSize;
    const body = html('tbody');
    const status = html('span', { class: 'note', role: 'status' });
    const search = html('input', { type: 'search', placeholder: 'Search', 'aria-label': 'Search the table' });
    const more = button('Show more', () => draw(limit + 4 * pageSize), { class: 'more' });
    const headings = columns.map((column, index) => headingCell(column, () => sortBy(index)));

    /** @param {number} newLimit */
    function draw(newLimit) {
        limit = newLimit;
        const wanted = search.value.trim().toLowerCase();
        const found = ordered.filter(
            (row) =>
                !wanted ||
                columns.some((column) =>
                    String(column.value(row) ?? '')
                        .toLowerCase()
                        .includes(wanted),
                ),
        );
        refill(
            body,
            found.slice(0, limit).map((row) =>
                html(
                    'tr',
                    {},
                    columns.map((column) => tableCell(column, row)),
                ),
            ),
        );
        const shown = Math.min(limit, found.length);
        status.textContent =
            (shown < found.length ? `${formatNumber(shown)} of ` : '') +
            counted(found.length, wanted ? 'match' : 'row');
        more.hidden = shown === found.length;
    }

    /**
     * Figures start from the largest, text from A.
     * @param {number} index
     */
    function sortBy(index) {
        const { value, rank, unit } = columns[index];
        const before = headings[index].getAttribute('aria-sort');
        const ascending = before ? before === 'descending' : unit === undefined;
        const direction = ascending ? 1 : -1;
        for (const heading of headings) heading.removeAttribute('aria-sort');
        headings[index].setAttribute('aria-sort', ascending ? 'ascending' : 'descending');
        ordered = [...rows].sort(
            (a, b) =>
                compareCells(rank?.(a) ?? null, rank?.(b) ?? null, direction) ||
                compareCells(value(a), value(b), direction),
        );
        draw(limit);
    }

    search.addEventListener('input', () => draw(pageSize));
    draw(pageSize);
    return html(
        'div',
        { class: 'data-table' },
        rows.length > Math.min(pageSize, 10) && html('div', { class: 'controls' }, search, status),
        html('div', { class: 'scroll' }, html('table', {}, html('thead', {}, html('tr', {}, headings)), body)),
        more,
    );
}

// Source: a file's lines beside what is known of the chosen one, and every instruction.
import { catalog, gap, part, sourceText } from './data.js';
import { card, chooser, figures, html, note, refill } from './dom.js';
import { cutNote, formatQuantity, highestOf, quantity, sumOf, unitLabel } from './format.js';
import { instructionTable } from './instructions.js';
import { sourceListing } from './source-listing.js';
import { stallMeters } from './view-stalls.js';

/**
 * What a line's share is of; 0 to give none. Code with no line table has a cost too.
 * @param {Scope} scope
 * @param {number} costOfLines
 */
function wholeCost(scope, costOfLines) {
    if (!scope.kernel?.linesAddUp) return 0;
    return Math.max(costOfLines, catalog().lineCostUnit === catalog().mainMetric ? (scope.launch?.value ?? 0) : 0);
}

/**
 * The cost comes first.
 * @param {Source} source
 * @returns {import('./source-listing.js').LineMeasure[]}
 */
function lineMeasures({ columns }) {
    const costUnit = catalog().lineCostUnit;
    return [
        { title: costUnit ?? 'cost', unit: null, value: (line) => line[1] },
        ...columns
            .map(([name, unit], column) => ({
                title: name.replaceAll('_', ' '),
                unit: unit === 'count' ? null : unit,
                value: (/** @type {SourceLine} */ line) => line[2][column] ?? null,
            }))
            .filter(({ title }) => title !== costUnit),
    ];
}

/** @param {Scope} scope @param {Source} source @param {SourceFile} file @param {SourceLine} line */
function lineDetails(scope, source, file, line) {
    const instructions = part(scope, 'instructions');
    const own =
        instructions?.rows.filter((row) => row[8] === line[0] && instructions.files[row[9] ?? -1] === file.path) ?? [];
    /** @type {[string, Child][]} */
    const measures = lineMeasures(source).map(({ title, unit, value }) => [
        title,
        value(line) !== null && quantity(value(line), unit),
    ]);
    const total = wholeCost(scope, source.totalCost);
    const share = total > 0 && line[1] !== null && quantity((100 * line[1]) / total, '%');
    return [
        html('h3', {}, `Line ${line[0]}`),
        figures([['share', share], ...measures]),
        own.length > 0 && html('h4', {}, 'Instructions, the costliest first'),
        own.length > 0 &&
            instructionTable(
                own.sort((a, b) => (b[3] ?? 0) - (a[3] ?? 0)),
                null,
                8,
            ),
        line[3].length > 0 && html('h4', {}, 'Stalls'),
        line[3].length > 0 && stallMeters(line[3]),
    ];
}

/**
 * A listing in which a click or the arrow keys choose a line.
 * @param {(line: number) => void} choose
 */
function listingFrame(choose) {
    const frame = html('div', { class: 'scroll listing-frame' });
    /** @param {Element | null | undefined} row */
    const chooseRow = (row) => {
        if (!(row instanceof HTMLElement)) return;
        choose(Number(row.dataset.line));
        row.focus();
    };
    frame.addEventListener('click', ({ target }) =>
        chooseRow(target instanceof Element ? target.closest('tr[data-line]') : null),
    );
    frame.addEventListener('keydown', (event) => {
        const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
        if (!step) return;
        event.preventDefault();
        const rows = [...frame.querySelectorAll('tr[data-line]')];
        chooseRow(rows[rows.findIndex((row) => row.matches('.chosen')) + step]);
    });
    return frame;
}

/**
 * The name leads, since a narrow list cuts off the end.
 * @param {SourceFile} file
 * @param {number} totalCost 0 to give no share
 */
function fileTitle({ path, cost }, totalCost) {
    const slash = path.lastIndexOf('/');
    const share = totalCost && formatQuantity((100 * cost) / totalCost, '%');
    return [path.slice(slash + 1), share, slash > 0 && path.slice(0, slash)].filter(Boolean).join(' · ');
}

/** @param {SourceFile} file */
function textCaveat(file) {
    if (file.text === undefined)
        return 'The result does not hold this file’s text, so only its measured lines are listed.';
    if (!sourceText(file)) return 'This file’s text was left out to keep the page small.';
    return file.excerpt ? 'Only the text around the measured lines is held.' : '';
}

/** @param {Scope} scope @param {Source} source */
function sourceBrowser(scope, source) {
    const { files } = source;
    const measures = lineMeasures(source);
    let file = files.find(({ path }) => path === scope.place?.file) ?? files[0];
    let place = file.path === scope.place?.file ? scope.place : undefined;
    let measure = measures[0];
    const details = html('div', { class: 'card line-details', 'aria-live': 'polite' });
    const caveat = note();
    const frame = listingFrame((line) => {
        chooseLine(line);
        scope.choosePlace?.((place = { file: file.path, line }));
    });

    /** @param {number} number */
    function chooseLine(number) {
        for (const row of frame.querySelectorAll('tr[data-line]')) {
            const chosen = row.getAttribute('data-line') === String(number);
            row.classList.toggle('chosen', chosen);
            row.setAttribute('tabindex', chosen ? '0' : '-1');
        }
        const line = file.lines.find((each) => each[0] === number);
        refill(details, line && lineDetails(scope, source, file, line));
    }

    /**
     * Opens on the highest line, unless `asked` is a measured one.
     * @param {number} [asked]
     */
    function showFile(asked) {
        const top = highestOf(file.lines.map(measure.value));
        const line =
            file.lines.find((each) => each[0] === asked) ??
            file.lines.find((each) => measure.value(each) === top) ??
            file.lines[0];
        caveat.textContent = textCaveat(file);
        refill(
            frame,
            sourceListing(
                file,
                measure,
                measures.find(({ title }) => title === 'registers'),
            ),
        );
        chooseLine(line[0]);
        requestAnimationFrame(() => {
            const row = /** @type {HTMLElement} */ (frame.querySelector('tr.chosen'));
            frame.scrollTop = row.offsetTop - frame.clientHeight / 2;
            if (asked !== undefined && !document.activeElement?.matches('select, [role=tab]'))
                row.focus({ preventScroll: true });
        });
        return line[0];
    }

    showFile(place?.line);
    const fileTitles = files.map((each) => fileTitle(each, wholeCost(scope, source.totalCost)));
    const measureTitles = measures.map(({ title, unit }) => (unit ? `${title} (${unitLabel(unit)})` : title));
    return html(
        'div',
        { class: 'source-browser' },
        html(
            'div',
            { class: 'card' },
            html(
                'div',
                { class: 'controls' },
                chooser('File', fileTitles, files.indexOf(file), (index) => {
                    file = files[index];
                    scope.choosePlace?.((place = { file: file.path, line: showFile() }));
                }),
                measures.length > 1 &&
                    chooser('Shade by', measureTitles, 0, (index) => {
                        measure = measures[index];
                        showFile(place?.line);
                    }),
            ),
            frame,
            caveat,
            cutNote(sumOf(files.map(({ lines }) => lines.length)), source.lineCount, 'measured line', 'costliest'),
            cutNote(files.length, source.fileCount, 'file', 'costliest'),
        ),
        details,
    );
}

/** @param {Scope} scope @returns {Child[]} */
export function renderSource(scope) {
    const source = part(scope, 'source');
    const instructions = part(scope, 'instructions');
    return [
        source ? sourceBrowser(scope, source) : gap(scope, 'source lines', 'source', 'source'),
        instructions &&
            card(
                'Instructions',
                instructionTable(instructions.rows, instructions.files, 25),
                cutNote(instructions.rows.length, instructions.total, 'instruction', 'costliest'),
            ),
    ];
}

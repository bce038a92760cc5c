// Paints the visible part of a timeline. The work grows with the pixels and the visible slices, not with the whole.
import { roundTicks, seriesColorCount, themeColor, timeScale } from './chart.js';
import { sliceIndexFrom, timelineGeometry } from './timeline-layout.js';

/**
 * @typedef {import('./timeline-layout.js').TimelineRow} PaintedRow
 * @typedef {object} TimelineWindow
 * @property {Timeline} timeline
 * @property {PaintedRow[]} rows
 * @property {number} from in µs
 * @property {number} to
 * @property {number} width of the canvas
 * @property {number} height
 * @property {number} labelWidth
 * @property {number} scrollTop
 * @property {boolean[] | null} found for each name, whether the search finds it
 * @property {PaintedRow} [row] the chosen one
 * @property {import('./timeline-layout.js').Slice} [slice]
 * @property {{from: number, to: number}} [selection] a range of time
 */

/** @param {TimelineWindow} view */
export function pixelsPerUs({ width, labelWidth, from, to }) {
    return (width - labelWidth) / (to - from);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {number} room
 */
function paintClipped(pen, text, x, y, room) {
    let shown = text.slice(0, room / 3);
    const width = pen.measureText(shown).width;
    if (width > room || shown !== text)
        shown = `${shown.slice(0, Math.max(0, shown.length * Math.min(room / width, 1) - 2))}…`;
    if (shown.length > 1 || shown === text) pen.fillText(shown, x, y, room);
}

/**
 * Where the row's slices lie on the canvas, in the order of painting. Of those that share a pixel, the first has it.
 * @param {TimelineWindow} view
 * @param {PaintedRow} row
 */
function placeSlices(view, { slices, longest }) {
    const scale = pixelsPerUs(view);
    const end = sliceIndexFrom(slices, view.to + 1 / scale);
    const placed = [];
    let paintedTo = 0;
    for (let index = sliceIndexFrom(slices, view.from - longest); index < end; index++) {
        const slice = slices[index];
        const left = Math.max(view.found?.[slice.name] ? 0 : paintedTo, (slice.start - view.from) * scale);
        const right = Math.min((slice.start + slice.duration - view.from) * scale, view.width - view.labelWidth);
        if (right < left) continue;
        const width = Math.max(1, right - left - (right - left > 4 ? 1 : 0));
        paintedTo = Math.max(paintedTo, left + width);
        placed.push({ slice, left: view.labelWidth + left, width });
    }
    return placed;
}

/**
 * The slice that is painted at `x`, or else one a pixel or two away.
 * @param {TimelineWindow} view
 * @param {PaintedRow} row
 * @param {number} x
 */
export function slicePaintedAt(view, row, x) {
    const placed = placeSlices(view, row).reverse();
    const within = (/** @type {number} */ slack) =>
        placed.find(({ left, width }) => left - slack <= x && x < left + width + slack);
    return (within(0) ?? within(2))?.slice;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {TimelineWindow} view
 * @param {PaintedRow} row
 * @param {number} y
 * @param {string[]} colors
 */
function paintSlices(pen, view, row, y, colors) {
    const isThin = row.height < timelineGeometry.rowHeight;
    const margin = isThin ? 0.5 : 2;
    for (const { slice, left, width } of placeSlices(view, row)) {
        pen.globalAlpha = view.found && !view.found[slice.name] ? 0.15 : 1;
        pen.fillStyle = colors[(slice.name + colors.length) % colors.length];
        pen.fillRect(left, y + margin, width, row.height - 2 * margin);
        if (width < 32 || isThin) continue;
        pen.fillStyle = '#000';
        paintClipped(pen, view.timeline.names?.[slice.name] ?? '', left + 4, y + row.height / 2 + 1, width - 8);
    }
    pen.globalAlpha = 1;
}

/**
 * A column is as tall as the lane was busy.
 * @param {CanvasRenderingContext2D} pen
 * @param {TimelineWindow} view
 * @param {Uint8Array} busy
 * @param {number} y
 */
function paintBins(pen, view, busy, y) {
    const binsPerUs = busy.length / (view.timeline.extentUs || 1);
    const scale = pixelsPerUs(view);
    const tallest = timelineGeometry.rowHeight - 4;
    pen.beginPath();
    for (let x = 0; x < view.width - view.labelWidth; x++) {
        const first = Math.floor((view.from + x / scale) * binsPerUs);
        const end = Math.min(busy.length, Math.max(first + 1, Math.floor((view.from + (x + 1) / scale) * binsPerUs)));
        let sum = 0;
        for (let bin = first; bin < end; bin++) sum += busy[bin];
        const height = sum ? Math.max(1, (tallest * sum) / (63 * (end - first))) : 0;
        if (height) pen.rect(view.labelWidth + x, y + 2 + tallest - height, 1, height);
    }
    pen.fill();
}

/** @param {CanvasRenderingContext2D} pen @param {TimelineWindow} view */
function paintRuler(pen, view) {
    const { rulerHeight } = timelineGeometry;
    const [divisor, unit] = timeScale(view.to - view.from);
    pen.fillStyle = themeColor('surface');
    pen.fillRect(0, 0, view.width, rulerHeight);
    pen.fillStyle = themeColor('muted');
    pen.fillText(`time (${unit})`, 8, rulerHeight / 2);
    for (const tick of roundTicks(view.from / divisor, view.to / divisor, (view.width - view.labelWidth) / 90)) {
        const x = Math.round(view.labelWidth + (tick * divisor - view.from) * pixelsPerUs(view));
        const text = String(tick);
        pen.fillRect(x, rulerHeight - 8, 1, 8);
        if (x + 4 + pen.measureText(text).width < view.width) pen.fillText(text, x + 4, rulerHeight / 2);
    }
    pen.fillRect(0, rulerHeight - 1, view.width, 0.5);
}

/** @param {CanvasRenderingContext2D} pen @param {TimelineWindow} view @param {number} y */
function paintChoice(pen, view, y) {
    if (!view.slice || !view.row) return;
    const left = Math.max(0, (view.slice.start - view.from) * pixelsPerUs(view));
    const right = Math.min(view.width, (view.slice.start + view.slice.duration - view.from) * pixelsPerUs(view));
    pen.lineWidth = 2;
    pen.strokeStyle = themeColor('text');
    if (right >= 0) pen.strokeRect(view.labelWidth + left, y + 1, Math.max(2, right - left), view.row.height - 2);
}

/** @param {CanvasRenderingContext2D} pen @param {TimelineWindow} view */
function paintSelection(pen, view) {
    if (!view.selection) return;
    const [left, right] = [view.selection.from, view.selection.to].map(
        (time) => view.labelWidth + Math.max(0, (time - view.from) * pixelsPerUs(view)),
    );
    if (right === view.labelWidth) return;
    pen.fillStyle = themeColor('chosen');
    pen.fillRect(left, 0, right - left, view.height);
    pen.fillStyle = themeColor('accent');
    for (const x of [left, right - 1]) pen.fillRect(x, 0, 1, view.height);
}

/** @param {CanvasRenderingContext2D} pen @param {TimelineWindow} view */
export function paintTimeline(pen, view) {
    const colors = Array.from({ length: seriesColorCount }, (_, index) => themeColor(`series-${index}`));
    const [text, band, accent, chosen] = ['text', 'band', 'accent', 'chosen'].map(themeColor);
    const family = getComputedStyle(document.body).fontFamily;
    pen.clearRect(0, 0, view.width, view.height);
    pen.textBaseline = 'middle';
    for (const row of view.rows) {
        const y = timelineGeometry.rulerHeight + row.top - view.scrollTop;
        if (y + row.height < 0 || y > view.height) continue;
        pen.fillStyle = row.lane ? chosen : band;
        if (!row.lane || row === view.row) pen.fillRect(0, y, view.width, row.height);
        pen.fillStyle = band;
        if (row.label) pen.fillRect(0, y, view.width, 1);
        pen.font = `${row.lane ? '' : '600 '}12px ${family}`;
        pen.fillStyle = text;
        paintClipped(
            pen,
            row.label,
            row.lane ? 16 : 8,
            y + row.height / 2 + 1,
            (row.lane ? view.labelWidth : view.width) - 22,
        );
        pen.fillStyle = accent;
        if (row.busy) paintBins(pen, view, row.busy, y);
        else paintSlices(pen, view, row, y, colors);
        if (row === view.row) paintChoice(pen, view, y);
    }
    pen.font = `12px ${family}`;
    paintRuler(pen, view);
    paintSelection(pen, view);
}

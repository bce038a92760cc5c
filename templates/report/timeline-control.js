// Zooming, panning and choosing on a timeline, by pointer and by keyboard.
import { canvasPen } from './chart.js';
import { button, figures, html, linkButton, note, refill } from './dom.js';
import { formatQuantity, quantity } from './format.js';
import { laneTitle, layOutTimeline, sliceIndexFrom, timelineGeometry } from './timeline-layout.js';
import { paintTimeline, pixelsPerUs, slicePaintedAt } from './timeline-paint.js';
import { busyQuantity, laneLoad, rangeCard } from './timeline-range.js';

/**
 * Where the reader left each timeline, to open there in another launch. A null `length` is all of it.
 * @type {Map<string, {from: number, length: Figure, scrollTop: number, selection?: {from: number, to: number}}>}
 */
const timelinePlaces = new Map();

export class TimelineControl {
    /** @param {Timeline} timeline @param {string} placeKey the same for timelines that are to open at one place */
    constructor(timeline, placeKey) {
        this.placeKey = placeKey;
        const { rows, height } = layOutTimeline(timeline);
        this.extent = timeline.extentUs || 1;
        /** @type {import('./timeline-paint.js').TimelineWindow} */
        this.view = {
            timeline,
            rows,
            from: 0,
            to: this.extent,
            width: 0,
            height: 0,
            labelWidth: 0,
            scrollTop: 0,
            found: null,
        };
        this.canvas = html('canvas');
        this.frame = html(
            'div',
            {
                class: 'timeline',
                tabindex: 0,
                role: 'application',
                'aria-label': 'Timeline; the keys are listed below it',
            },
            html('div', { style: `height:${height + timelineGeometry.rulerHeight + 4}px` }, this.canvas),
        );
        this.range = html('span', { class: 'note range' });
        this.details = html('div', { class: 'slice', 'aria-live': 'polite' });
        this.search = html('input', {
            type: 'search',
            placeholder: 'Highlight by name',
            'aria-label': 'Highlight slices by name',
        });
        this.statistics = html('div', { class: 'statistics' });
        this.clear = button('Clear the selection', () => this.select(undefined), { hidden: true });
        this.paintRequested = false;
        /** @type {{x: number, from: number, moved: boolean, selectsFrom: Figure} | null} */
        this.drag = null;
        this.listen();
        this.restorePlace();
        this.choose(undefined, undefined);
    }

    restorePlace() {
        const place = timelinePlaces.get(this.placeKey);
        if (!place) return;
        requestAnimationFrame(() => this.frame.scrollTo(0, place.scrollTop));
        this.show(place.from, Math.min(place.length ?? this.extent, this.extent));
        this.select(place.selection);
    }

    elements() {
        return [
            html(
                'div',
                { class: 'controls' },
                button('+', () => this.zoom(0.5), { 'aria-label': 'Zoom in' }),
                button('−', () => this.zoom(2), { 'aria-label': 'Zoom out' }),
                button('Fit', () => this.show(0, this.extent)),
                button('Select what is shown', () => this.selectShown()),
                this.clear,
                !this.view.timeline.binCount && this.search,
                this.range,
            ),
            this.frame,
            this.details,
            note(
                'Drag to pan; drag along the ruler, or with Shift, to select a range; Ctrl and the wheel to zoom. ',
                'Keys: + and − zoom, ← and → pan, 0 fits, S selects, Esc clears, ↑ and ↓ choose a lane',
                this.view.timeline.binCount ? '.' : ', N and P the next and previous slice, F zooms to it.',
            ),
        ];
    }

    listen() {
        const { frame, canvas } = this;
        new ResizeObserver(() => this.paint()).observe(frame);
        for (const type of ['scroll', 'repaint']) frame.addEventListener(type, () => this.paint());
        this.search.addEventListener('input', () => {
            const wanted = this.search.value.trim().toLowerCase();
            this.highlight(wanted ? (name) => name.toLowerCase().includes(wanted) : null);
        });
        frame.addEventListener('keydown', (event) => this.press(event));
        canvas.addEventListener('wheel', (event) => this.turnWheel(event), { passive: false });
        canvas.addEventListener('pointerdown', (event) => {
            this.drag = {
                x: event.clientX,
                from: this.view.from,
                moved: false,
                selectsFrom:
                    event.shiftKey || event.offsetY < timelineGeometry.rulerHeight ? this.under(event).time : null,
            };
            canvas.setPointerCapture(event.pointerId);
        });
        canvas.addEventListener('pointermove', (event) => this.movePointer(event));
        canvas.addEventListener('pointercancel', () => {
            this.drag = null;
        });
        canvas.addEventListener('pointerup', (event) => {
            const { row, slice } = this.under(event);
            if (!this.drag?.moved) this.choose(row, slice);
            else if (this.drag.selectsFrom !== null) this.select(this.view.selection);
            this.drag = null;
        });
        canvas.addEventListener('dblclick', () => this.showSlice());
    }

    paint() {
        if (this.paintRequested) return;
        this.paintRequested = true;
        requestAnimationFrame(() => {
            const { clientWidth: width, clientHeight: height, scrollTop } = this.frame;
            this.paintRequested = false;
            Object.assign(this.view, { width, height, scrollTop, labelWidth: Math.min(150, 0.28 * width) });
            if (!width) return;
            paintTimeline(canvasPen(this.canvas, width, height), this.view);
            const { from, to, selection } = this.view;
            timelinePlaces.set(this.placeKey, {
                from,
                length: to - from < this.extent ? to - from : null,
                scrollTop,
                selection,
            });
            refill(
                this.range,
                quantity(this.view.to - this.view.from, 'us'),
                ' shown, from ',
                quantity(this.view.from, 'us'),
            );
        });
    }

    /** @param {number} from @param {number} length */
    show(from, length) {
        this.view.from = Math.max(0, Math.min(from, this.extent - length));
        this.view.to = this.view.from + length;
        this.paint();
    }

    /** @param {number} factor @param {number} [pivot] the time that stays in place */
    zoom(factor, pivot = (this.view.from + this.view.to) / 2) {
        const { from, to, timeline } = this.view;
        const shortest = timeline.binCount
            ? (16 * this.extent) / timeline.binCount
            : Math.max(1e-4, this.extent * 1e-10);
        const length = Math.min(this.extent, Math.max(shortest, (to - from) * factor));
        this.show(pivot - ((pivot - from) * length) / (to - from), length);
    }

    /** @param {number} share of what is shown */
    pan(share) {
        const { from, to } = this.view;
        this.show(from + share * (to - from), to - from);
    }

    showSlice() {
        const { slice } = this.view;
        if (slice?.duration) this.show(slice.start - slice.duration, Math.min(this.extent, 3 * slice.duration));
    }

    /** @param {((name: string) => boolean) | null} isWanted */
    highlight(isWanted) {
        this.view.found = isWanted && (this.view.timeline.names ?? []).map(isWanted);
        this.paint();
    }

    /** @param {typeof this.view.selection} range */
    select(range) {
        const { view } = this;
        view.selection =
            range && range.from < this.extent ? { ...range, to: Math.min(range.to, this.extent) } : undefined;
        this.clear.hidden = !view.selection;
        refill(
            this.statistics,
            view.selection && rangeCard(view.timeline, view.rows, view.selection, ({ row }) => this.laneLink(row)),
        );
        this.paint();
    }

    selectShown() {
        this.select({ from: this.view.from, to: this.view.to });
    }

    /**
     * Brings the timeline into sight, with this lane and slice chosen.
     * @param {import('./timeline-layout.js').TimelineRow} row
     * @param {typeof this.view.slice} [slice]
     */
    reveal(row, slice) {
        this.frame.parentElement?.scrollIntoView({ block: 'start' });
        this.frame.focus({ preventScroll: true });
        this.frame.scrollTop = row.top - this.frame.clientHeight / 3;
        this.choose(row, slice);
        this.showSlice();
    }

    /** @param {import('./timeline-layout.js').TimelineRow} row @param {string} [text] */
    laneLink(row, text = laneTitle(/** @type {Lane} */ (row.lane))) {
        return linkButton(text, () => this.reveal(row));
    }

    /** @param {MouseEvent} event */
    under({ offsetX, offsetY }) {
        const { view } = this;
        const y = offsetY - timelineGeometry.rulerHeight;
        const row = view.rows.find(
            ({ top, height, lane }) => lane && y >= 0 && top <= y + view.scrollTop && y + view.scrollTop < top + height,
        );
        const time = view.from + Math.max(0, offsetX - view.labelWidth) / pixelsPerUs(view);
        return {
            row,
            time,
            slice: row && offsetX >= view.labelWidth ? slicePaintedAt(view, row, offsetX + 0.5) : undefined,
        };
    }

    /** @param {PointerEvent} event */
    movePointer(event) {
        const { drag, view } = this;
        const { row, time, slice } = this.under(event);
        if (drag && (drag.moved ||= Math.abs(event.clientX - drag.x) > 3)) {
            const { selectsFrom } = drag;
            if (selectsFrom === null)
                this.show(drag.from - (event.clientX - drag.x) / pixelsPerUs(view), view.to - view.from);
            else view.selection = { from: Math.min(time, selectsFrom), to: Math.max(time, selectsFrom) };
            this.paint();
        }
        const level = row?.busy?.[Math.floor((time / this.extent) * row.busy.length)];
        let tip =
            level === undefined
                ? ''
                : `${row?.label} at ${formatQuantity(time, 'us')}\nabout ${Math.round(level / 0.63)}% busy`;
        if (slice) tip = `${view.timeline.names?.[slice.name] ?? ''}\n${formatQuantity(slice.duration, 'us')}`;
        this.canvas.dataset.tip = drag ? '' : tip;
    }

    /**
     * A plain turn of the wheel is left to scroll.
     * @param {WheelEvent} event
     */
    turnWheel(event) {
        const sideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
        if (event.ctrlKey || event.metaKey)
            this.zoom(Math.exp(Math.max(-50, Math.min(50, event.deltaY)) / 120), this.under(event).time);
        else if (sideways) this.pan((event.deltaX || event.deltaY) / this.view.width);
        else return;
        event.preventDefault();
    }

    /** @param {KeyboardEvent} event */
    press(event) {
        /** @type {Record<string, () => void>} */
        const actions = {
            '+': () => this.zoom(0.5),
            '=': () => this.zoom(0.5),
            '-': () => this.zoom(2),
            0: () => this.show(0, this.extent),
            arrowleft: () => this.pan(-0.2),
            arrowright: () => this.pan(0.2),
            arrowup: () => this.stepRow(-1),
            arrowdown: () => this.stepRow(1),
            n: () => this.stepSlice(1),
            p: () => this.stepSlice(-1),
            s: () => this.selectShown(),
            escape: () => this.select(undefined),
            f: () => this.showSlice(),
        };
        const action = actions[event.key.toLowerCase()];
        if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
        event.preventDefault();
        action();
    }

    /** @param {number} step */
    stepRow(step) {
        const { view, frame } = this;
        const rows = view.rows.filter(({ lane }) => lane);
        const row = rows[view.row ? rows.indexOf(view.row) + step : 0];
        if (!row) return;
        const room = frame.clientHeight - timelineGeometry.rulerHeight - row.height;
        frame.scrollTop = Math.min(Math.max(frame.scrollTop, row.top - room), row.top - timelineGeometry.groupHeight);
        this.choose(row, undefined);
    }

    /** @param {number} step */
    stepSlice(step) {
        if (!this.view.row) this.stepRow(1);
        const { row, slice: current, from, to } = this.view;
        const slice = row?.slices[current ? row.slices.indexOf(current) + step : sliceIndexFrom(row.slices, from)];
        if (!slice) return;
        if (slice.start < from || slice.start > to) this.show(slice.start - (to - from) / 2, to - from);
        this.choose(row, slice);
    }

    /** @param {typeof this.view.row} row @param {typeof this.view.slice} slice */
    choose(row, slice) {
        const { names, notes } = this.view.timeline;
        const lane = row?.lane;
        Object.assign(this.view, { row, slice });
        refill(
            this.details,
            !lane
                ? note('Choose a slice or a lane to see its figures.')
                : figures([
                      ['Slice', slice && (slice.title ?? names?.[slice.name] ?? 'unnamed')],
                      ['Start', slice && quantity(slice.start, 'us')],
                      ['Duration', slice && quantity(slice.duration, 'us')],
                      ['Lane', laneTitle(lane)],
                      ['Slices', !slice && quantity(lane.count)],
                      ['Busy', !slice && busyQuantity(laneLoad(this.view.timeline, row), 'us')],
                      ['Overlapping slices', slice?.merged ? quantity(slice.merged) : null],
                      ['Note', slice && notes?.[slice.note]],
                  ]),
        );
        this.paint();
    }
}

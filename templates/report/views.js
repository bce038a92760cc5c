// The table of views.
import { catalog, gap, hasPart } from './data.js';
import { html } from './dom.js';
import { renderBuffers } from './view-buffers.js';
import { renderCache } from './view-cache.js';
import { renderDetails } from './view-details.js';
import { renderProvenance } from './view-provenance.js';
import { renderRawData } from './view-raw-data.js';
import { renderRoofline } from './view-roofline.js';
import { renderSource } from './view-source.js';
import { renderStalls } from './view-stalls.js';
import { renderTimeline } from './view-timeline.js';

/**
 * @typedef {object} View
 * @property {string} id
 * @property {string} title
 * @property {(scope: Scope) => Child[]} [render] absent when the collector wrote the section, whose id is the view's
 * @property {(keyof Parts)[]} [needs] any one of these will do
 * @property {string} [feature] what to collect to get them
 * @property {string} [what] ends the sentence "No ..."
 */

/** @type {View[]} */
const viewRows = [
    { id: 'overview', title: 'Overview' },
    { id: 'comparison', title: 'Comparison' },
    { id: 'details', title: 'Details', render: renderDetails, feature: 'details' },
    {
        id: 'roofline',
        title: 'Roofline',
        render: renderRoofline,
        needs: ['rooflines'],
        feature: 'roofline',
        what: 'roofline',
    },
    { id: 'cache', title: 'Cache', render: renderCache, needs: ['heatMaps'], feature: 'cache', what: 'cache maps' },
    {
        id: 'onchip-memory',
        title: 'On-chip memory',
        render: renderBuffers,
        needs: ['buffers'],
        feature: 'onchip-memory',
        what: 'on-chip memory map',
    },
    {
        id: 'timeline',
        title: 'Timeline',
        render: (scope) => renderTimeline(scope, 'timeline'),
        needs: ['timeline', 'series'],
        feature: 'timeline',
        what: 'timeline',
    },
    {
        id: 'instruction-timeline',
        title: 'Instruction timeline',
        render: (scope) => renderTimeline(scope, 'instructionTimeline'),
        needs: ['instructionTimeline'],
        feature: 'instruction-timeline',
        what: 'instruction timeline',
    },
    {
        id: 'source',
        title: 'Source',
        render: renderSource,
        needs: ['source', 'instructions'],
        feature: 'source',
        what: 'source lines',
    },
    {
        id: 'warp-stall',
        title: 'Warp stall',
        render: renderStalls,
        needs: ['stalls'],
        feature: 'warp-stall',
        what: 'stall samples',
    },
    {
        id: 'raw-data',
        title: 'Raw data',
        render: renderRawData,
        needs: ['tables'],
        feature: 'raw-data',
        what: 'raw tables',
    },
    { id: 'provenance', title: 'Provenance', render: renderProvenance },
];

export function availableViews() {
    return viewRows.filter((view) => view.render || document.getElementById(view.id));
}

/** @param {View} view @param {Scope} scope */
export function viewHasData(view, scope) {
    return view.needs?.some((name) => hasPart(scope, name)) ?? true;
}

/** @param {View} view @param {Scope} scope @returns {Child[]} */
export function renderView(view, scope) {
    if (!view.render) return [];
    const notes = view.feature ? [...(scope.launch?.notes ?? []), ...catalog().program.notes] : [];
    const content =
        view.needs && !viewHasData(view, scope)
            ? [gap(scope, view.what ?? '', view.needs[0], view.feature ?? '')]
            : view.render(scope);
    return [...content, ...notes.map((text) => html('p', { class: 'notice warning' }, text))];
}

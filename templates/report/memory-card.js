// Memory paths, of the mean core, of one block or of the whole chip. A picture never mixes these.
import { card, chooser, folded, html, note, refill } from './dom.js';
import { byteQuantity, groupBy, meanOf } from './format.js';
import { memoryDiagram } from './memory.js';
import { dataTable } from './table.js';

/** @typedef {{title: string, caption: string, paths: () => MemoryPath[]}} MemoryScope */

/**
 * What a path carries on one core, as the mean of these. It has a volume only where it has no rate: the profiler takes
 * the two over different units of a block.
 * @param {MemoryPath} path
 * @param {MemoryPath['cores']} cores
 * @returns {MemoryPath}
 */
function pathOfCores(path, cores) {
    const [gbPerS, bytes, peakPct] = [1, 2, 3].map((column) => meanOf(cores.map((core) => core[column])));
    return { ...path, gbPerS, bytes: gbPerS === null ? bytes : null, peakPct, requests: null };
}

/** @param {MemoryPath[]} paths @param {Figure} durationUs @returns {MemoryScope[]} */
function memoryScopes(paths, durationUs) {
    const blocks = [
        ...groupBy(
            paths.flatMap(({ cores }) => cores),
            ([block]) => block ?? 0,
        ).keys(),
    ].sort((a, b) => a - b);
    if (!blocks.length) return [{ title: '', caption: '', paths: () => paths }];
    const mean = {
        title: 'The mean core',
        caption: 'Each figure is that of one core, as the mean over the cores.',
        paths: () =>
            paths.map((path) =>
                path.gbPerS === null ? pathOfCores(path, path.cores) : { ...path, bytes: null, requests: null },
            ),
    };
    const counted = paths.filter(({ bytes }) => bytes !== null);
    const whole = {
        title: 'The whole chip',
        caption:
            'Each figure is the data of all cores over the launch’s duration. ' +
            'Paths whose data was not counted are left out.',
        paths: () =>
            counted.map((path) => ({
                ...path,
                gbPerS: durationUs ? (path.bytes ?? 0) / durationUs / 1000 : null,
                peakPct: null,
            })),
    };
    /** @param {number} block */
    const ofBlock = (block) => ({
        title: `Block ${block}`,
        caption: `Each figure is that of one core of block ${block}.`,
        paths: () =>
            paths
                .map((path) =>
                    pathOfCores(
                        path,
                        path.cores.filter((core) => (core[0] ?? 0) === block),
                    ),
                )
                .filter(({ gbPerS, bytes }) => gbPerS !== null || bytes !== null),
    });
    return [mean, ...(counted.length ? [whole] : []), ...(blocks.length > 1 ? blocks.map(ofBlock) : [])];
}

/** @param {MemoryPath[]} paths */
function memoryTable(paths) {
    return dataTable(
        [
            { title: 'From', value: ({ from }) => from },
            { title: 'To', value: ({ to }) => to },
            { title: 'Bandwidth', unit: 'GB/s', value: ({ gbPerS }) => gbPerS },
            { title: 'Of peak', unit: '%', value: ({ peakPct }) => peakPct },
            { title: 'Data', unit: '', value: ({ bytes }) => bytes, show: ({ bytes }) => byteQuantity(bytes) },
            { title: 'Requests', unit: '', value: ({ requests }) => requests },
        ],
        paths,
    );
}

/** @param {MemoryScope} scope */
function memoryPicture(scope) {
    const paths = scope.paths();
    const diagram = memoryDiagram(paths);
    return [
        html('div', { class: 'scroll' }, diagram),
        note(
            scope.caption,
            ' A thicker arrow carries more.',
            diagram.querySelector('.copy') && ' A dashed box repeats one that is drawn elsewhere.',
        ),
        folded('As a table', () => memoryTable(paths)),
    ];
}

/** @param {MemoryPath[]} paths @param {Figure} durationUs the launch's */
export function memoryCard(paths, durationUs) {
    const scopes = memoryScopes(paths, durationUs);
    const picture = html('div', { class: 'stack' }, memoryPicture(scopes[0]));
    const titles = scopes.map(({ title }) => title);
    return card(
        'Memory paths',
        scopes.length > 1 &&
            html(
                'div',
                { class: 'controls' },
                chooser('Paths of', titles, 0, (index) => refill(picture, memoryPicture(scopes[index]))),
            ),
        picture,
    );
}

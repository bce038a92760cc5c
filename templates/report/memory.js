// The memory path diagram. It knows no chip: it lays the paths out as a tree that grows from main memory, and a path
// that would close a loop ends at a dashed copy of its target.
import { svg } from './dom.js';
import { formatBytes, formatQuantity, highestOf } from './format.js';

const memoryGeometry = { rowHeight: 64, rowGap: 10 };

/**
 * @typedef {object} MemoryNode
 * @property {string} name
 * @property {number} column
 * @property {boolean} copy
 * @property {MemoryNode[]} children
 * @property {MemoryPath} [inward] from its parent
 * @property {MemoryPath} [outward] to its parent
 * @property {number} row
 * @property {number} rowCount
 */

/** @param {string} name @param {number} column @param {boolean} copy @returns {MemoryNode} */
function memoryNode(name, column, copy) {
    return { name, column, copy, children: [], row: 0, rowCount: 1 };
}

/** @param {MemoryPath} path */
function isIdle({ gbPerS, bytes, requests }) {
    return !(gbPerS || bytes || requests);
}

/**
 * Every node, each parent before its children.
 * @param {MemoryPath[]} paths
 */
function growMemoryTrees(paths) {
    const left = new Set(paths);
    /** @type {MemoryNode[]} */
    const nodes = [];
    /** @param {string} from @param {string} to */
    const take = (from, to) => {
        const path = [...left].find((each) => each.from === from && each.to === to);
        if (path) left.delete(path);
        return path;
    };
    /** @param {MemoryNode} parent @param {string} name */
    const attach = (parent, name) => {
        const child = memoryNode(
            name,
            parent.column + 1,
            nodes.some((node) => node.name === name),
        );
        child.inward = take(parent.name, name);
        child.outward = take(name, parent.name);
        parent.children.push(child);
        nodes.push(child);
    };
    // Paths that carry nothing come last, so that they do not decide the tree's shape.
    for (const wave of [paths.filter((path) => !isIdle(path)), paths]) {
        const pending = () => wave.filter((path) => left.has(path));
        for (let next = 0; pending().length; next++) {
            if (next === nodes.length) {
                // Only paths that lead into the tree are left, or a tree has yet to be started.
                const inward = pending().find(({ to }) => nodes.some(({ name }) => name === to));
                const target = nodes.find(({ name }) => name === inward?.to);
                if (inward && target) attach(target, inward.from);
                else nodes.push(memoryNode(pending()[0].from, 0, false));
            }
            const node = nodes[next];
            for (const path of wave) if (left.has(path) && !node.copy && path.from === node.name) attach(node, path.to);
        }
    }
    return nodes;
}

/**
 * A node is as tall as its children together. Returns the row after it.
 * @param {MemoryNode} node
 * @param {number} row
 */
function placeMemoryNode(node, row) {
    node.row = row;
    /** @type {number} */
    const end = node.children.reduce((next, child) => placeMemoryNode(child, next), row);
    node.rowCount = Math.max(1, end - row);
    return row + node.rowCount;
}

/**
 * Joins a copy to the box above it, if that has its name.
 * @param {MemoryNode[]} nodes
 */
function memoryBoxes(nodes) {
    /** @type {MemoryNode[]} */
    const boxes = [];
    for (const node of [...nodes].sort((a, b) => a.column - b.column || a.row - b.row)) {
        const above = boxes.at(-1);
        if (above?.name === node.name && above.column === node.column && above.row + above.rowCount === node.row) {
            above.rowCount += node.rowCount;
            above.copy &&= node.copy;
        } else {
            boxes.push({ ...node });
        }
    }
    return boxes;
}

/** @param {MemoryPath} path */
function pathLoad({ gbPerS, bytes, requests }) {
    return gbPerS ?? bytes ?? requests ?? 0;
}

/** @param {MemoryPath} path */
function pathLabel({ gbPerS, bytes, requests }) {
    if (gbPerS !== null) return formatQuantity(gbPerS, 'GB/s');
    return bytes !== null ? formatBytes(bytes) : formatQuantity(requests, 'requests');
}

/**
 * @param {MemoryPath} path
 * @param {number} from
 * @param {number} to
 * @param {number} y
 * @param {number} busiest the highest load in the diagram
 */
function pathArrow(path, from, to, y, busiest) {
    const forward = to > from;
    const head = to + (forward ? -8 : 8);

    const tip = [
        `${path.from} → ${path.to}`,
        pathLabel(path),
        path.peakPct !== null && `${formatQuantity(path.peakPct, '%')} of its peak`,
    ]
        .filter(Boolean)
        .join('\n');
    return svg(
        'g',
        { class: `path ${isIdle(path) ? 'idle' : ''}`, 'data-tip': tip, 'data-path': `${path.from}>${path.to}` },
        svg('line', {
            x1: from,
            x2: head,
            y1: y,
            y2: y,
            'stroke-width': 1.2 + 4 * (pathLoad(path) / busiest || 0),
        }),
        svg('path', { d: `M${to} ${y}L${head} ${y - 5}v10z` }),
        svg('text', { x: (from + to) / 2, y: y + (forward ? -7 : 16), 'text-anchor': 'middle' }, pathLabel(path)),
    );
}

/** @param {MemoryPath[]} paths */
export function memoryDiagram(paths) {
    const { rowHeight, rowGap } = memoryGeometry;
    const linkWidth = Math.max(104, 20 + 7 * highestOf(paths.map((path) => pathLabel(path).length)));
    const nodes = growMemoryTrees(paths);
    const rowCount = nodes.filter(({ column }) => !column).reduce((row, root) => placeMemoryNode(root, row), 0);
    const widths = Array.from({ length: highestOf(nodes.map(({ column }) => column)) + 1 }, (_, column) =>
        Math.max(52, 18 + 8 * highestOf(nodes.map((node) => (node.column === column ? node.name.length : 0)))),
    );
    const leftOf = (/** @type {number} */ column) =>
        widths.slice(0, column).reduce((x, width) => x + width + linkWidth, 1);
    const busiest = highestOf(paths.map(pathLoad));
    const width = leftOf(widths.length) - linkWidth + 1;
    const root = svg('svg', {
        class: 'memory',
        viewBox: `0 0 ${width} ${rowCount * rowHeight}`,
        role: 'img',
        'aria-label': 'Memory paths',
        style: `max-width:${width}px;min-width:${0.8 * width}px`,
    });
    for (const { name, column, row, rowCount: span, copy } of memoryBoxes(nodes))
        root.append(
            svg(
                'g',
                { class: `box ${copy ? 'copy' : ''}` },
                svg('rect', {
                    x: leftOf(column),
                    y: row * rowHeight + rowGap / 2,
                    width: widths[column],
                    height: span * rowHeight - rowGap,
                    rx: 6,
                }),
                svg(
                    'text',
                    {
                        x: leftOf(column) + widths[column] / 2,
                        y: (row + span / 2) * rowHeight + 4,
                        'text-anchor': 'middle',
                    },
                    name,
                ),
            ),
        );
    for (const { column, row, rowCount: span, inward, outward } of nodes) {
        const y = (row + span / 2) * rowHeight;
        const apart = inward && outward ? 6 : 0;
        const [near, far] = [leftOf(column) - linkWidth + 2, leftOf(column) - 2];
        if (inward) root.append(pathArrow(inward, near, far, y - apart, busiest));
        if (outward) root.append(pathArrow(outward, far, near, y + apart, busiest));
    }
    return root;
}

// Reads the page's documents, and says why one is missing.
import { html, withCode } from './dom.js';

/** @type {Map<string, unknown>} */
const parsedDocuments = new Map();

/** @param {string} id @returns {unknown} */
function readDocument(id) {
    if (!parsedDocuments.has(id))
        parsedDocuments.set(id, JSON.parse(document.getElementById(id)?.textContent ?? 'null'));
    return parsedDocuments.get(id);
}

export function catalog() {
    return /** @type {Catalog} */ (readDocument('catalog'));
}

/** @param {SourceFile} file */
export function sourceText(file) {
    return /** @type {SourceText | null} */ (readDocument(`blob-${file.text}`));
}

/**
 * The launch's own, or else the kernel's, or else the program's.
 * @param {Scope} scope
 * @param {keyof Parts} name
 */
function partNumber(scope, name) {
    return scope.launch?.parts[name] ?? scope.kernel?.parts[name] ?? catalog().program.parts[name];
}

/** @param {Scope} scope @param {keyof Parts} name */
export function hasPart(scope, name) {
    return (partNumber(scope, name) ?? -1) >= 0;
}

/**
 * @template {keyof Parts} Name
 * @param {Scope} scope
 * @param {Name} name
 */
export function part(scope, name) {
    return /** @type {Parts[Name] | null} */ (readDocument(`blob-${partNumber(scope, name)}`));
}

/**
 * The word for the main metric's values: "us", "instructions".
 * @param {Kernel | undefined} kernel
 */
export function mainUnit(kernel) {
    return kernel?.unit && kernel.unit !== 'count' ? kernel.unit : catalog().mainMetric;
}

/** @param {Scope} scope @param {keyof Parts} name */
export function isOfProgram(scope, name) {
    return scope.launch?.parts[name] === undefined && name in catalog().program.parts;
}

/**
 * Words that name the launch, where there are others.
 * @param {Scope} scope
 */
export function onLaunch({ kernel, launch }) {
    return launch && kernel && kernel.launchCount > 1 ? ` on launch #${launch.index ?? 0}` : '';
}

/** @param {string} name */
function shellWord(name) {
    return `'${name.replaceAll("'", "'\\''").replaceAll('`', '?')}'`;
}

/** @param {Scope} scope @param {keyof Parts} name @param {string} feature */
function gapText(scope, name, feature) {
    const { kernel, launch } = scope;
    const isElsewhere = catalog().kernels.some((other) => other.launches.some((each) => name in each.parts));
    if ((launch?.leftOut && isElsewhere) || partNumber(scope, name) === -1) {
        const choice = `--kernel-name ${shellWord(kernel?.name ?? '*')} --launch ${launch?.index ?? 0}`;
        return `left out to keep this page small. Run \`msopprof-collect report\` with \`${choice}\`.`;
    }
    if (isElsewhere)
        return (
            'it was measured for another launch, but not for this one. Choose that one above, or collect again ' +
            'with `--kernel-name`.'
        );
    return catalog().gaps[feature];
}

/**
 * The one line that stands in for a missing part.
 * @param {Scope} scope
 * @param {string} what
 * @param {keyof Parts} name
 * @param {string} feature
 */
export function gap(scope, what, name, feature) {
    return html('p', { class: 'notice gap' }, html('b', {}, `No ${what}: `), withCode(gapText(scope, name, feature)));
}

// Provenance: what was built, with which tools, and how it was measured. Records differ by back end and by build, so
// they are shown as they come.
import { catalog, part } from './data.js';
import { card, figures, folded, html, withCode } from './dom.js';
import { counted, quantity } from './format.js';

/** @param {unknown} value @returns {value is Record<string, unknown>} */
function isRecord(value) {
    return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** @param {unknown[]} items @param {string} key @returns {Child} */
function recordedList(items, key) {
    if (items.every((item) => typeof item !== 'object')) {
        const quoted = items
            .map(String)
            .map((word) => (/^[^\s'"]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`));
        return html('code', {}, quoted.join(' '));
    }
    const build = () =>
        html(
            'div',
            { class: 'records' },
            items.map((item) => recordedValue(item, key)),
        );
    return items.length > 3 ? folded(counted(items.length, 'record'), build) : build();
}

/** @param {unknown} value @param {string} key @returns {Child} */
function recordedValue(value, key) {
    if (Array.isArray(value)) return value.length > 0 && recordedList(value, key);
    if (isRecord(value)) return Object.keys(value).length > 0 && recordedProperties(value);
    if (typeof value === 'boolean') return value ? 'yes' : 'no';
    if (typeof value === 'number') return key.endsWith('seconds') ? quantity(value, 's') : String(value);
    return (
        typeof value === 'string' &&
        (/command|commit|sha256|flags/.test(key) ? value && html('code', {}, value) : value)
    );
}

/** @param {Record<string, unknown>} record */
function recordedProperties(record) {
    return figures(
        Object.entries(record).map(([key, value]) => [
            /^[a-z0-9_]+$/.test(key) ? key.replaceAll('_', ' ') : key,
            recordedValue(value, key),
        ]),
        'properties',
    );
}

/** @param {Record<string, unknown>[]} commands */
function commandsCard(commands) {
    return card(
        'Commands',
        html(
            'table',
            {},
            html(
                'thead',
                {},
                html(
                    'tr',
                    {},
                    html('th', {}, 'Pass'),
                    html('th', { class: 'number' }, 'Took'),
                    html('th', {}, 'Command'),
                ),
            ),
            html(
                'tbody',
                {},
                commands.map(({ label, command, elapsed_seconds: seconds }) =>
                    html(
                        'tr',
                        {},
                        html('td', {}, recordedValue(label, 'label')),
                        html('td', { class: 'number' }, recordedValue(seconds, 'seconds')),
                        html('td', { class: 'prose' }, recordedValue(command, 'command')),
                    ),
                ),
            ),
        ),
    );
}

/** @param {Record<string, unknown>} build */
function buildCard(build) {
    const leading = [
        'git',
        'configuration',
        'compilers',
        'compile_commands',
        'debug_build',
        'user_build_config',
        'validation_notes',
    ];
    const rest = Object.fromEntries(Object.entries(build).filter(([key]) => !leading.includes(key)));
    return card(
        'Build',
        recordedProperties(Object.fromEntries(leading.map((key) => [key, build[key]]))),
        folded('Everything else that was recorded', () => recordedProperties(rest)),
    );
}

/** @param {Scope} scope @returns {Child[]} */
export function renderProvenance(scope) {
    const { conditions, record } = part(scope, 'provenance') ?? { conditions: {}, record: {} };
    const { build, commands, ...rest } = record;
    const passes = Array.isArray(commands) ? commands.filter(isRecord) : [];
    const hasBuild = isRecord(build) && Object.keys(build).length > 0;
    const hasFlags = hasBuild && ('compilers' in build || 'git' in build);
    return [
        html(
            'div',
            { class: 'cards' },
            card('Conditions', recordedProperties({ 'back end': catalog().backend, ...conditions })),
            Object.keys(rest).length > 0 && card('Collection', recordedProperties(rest)),
        ),
        passes.length > 0 && commandsCard(passes),
        hasBuild && buildCard(build),
        !hasFlags &&
            html(
                'p',
                { class: 'notice gap' },
                html('b', {}, 'No commit or compiler flags: '),
                withCode(
                    'this result does not record its build. Collect through the CMake function `msopprof_collect()`.',
                ),
            ),
    ];
}

// Details: facts, pipes, launches, cores, memory, functions, advice and every metric.
import { columnChart } from './chart.js';
import { coreCards } from './cores.js';
import { gap, mainUnit, onLaunch, part } from './data.js';
import { bar, card, figures, html, note } from './dom.js';
import { counted, cutNote, formatNumber, formatQuantity, highestOf, quantity, unitLabel } from './format.js';
import { memoryCard } from './memory-card.js';
import { dataTable } from './table.js';

/** @param {Scope} scope */
function factsCard({ kernel, launch }) {
    const facts = part({ kernel, launch }, 'facts')?.rows ?? [];
    /** @type {[string, Child][]} */
    const basics = [
        ['Kernel', kernel?.name],
        ['Cost', launch && quantity(launch.value, mainUnit(kernel))],
    ];
    return Boolean(facts.length || kernel) && card('Facts', figures(facts.length ? facts : basics, 'properties'));
}

/** @param {Metric[]} metrics */
function pipesCard(metrics) {
    const pipes = metrics.filter(({ pipe }) => pipe).sort((a, b) => (b.value ?? 0) - (a.value ?? 0));
    return (
        pipes.length > 0 &&
        card(
            'Pipe utilisation',
            html(
                'div',
                { class: 'meters' },
                pipes.map(({ name, pipe, value }, rank) =>
                    html(
                        'div',
                        { class: 'meter', 'data-metric': name },
                        html('span', {}, pipe),
                        bar((value ?? 0) / 100, rank ? '' : 'hot'),
                        quantity(value, '%'),
                    ),
                ),
            ),
            note('How busy each unit was. Units work side by side, so these need not add up to 100%.'),
        )
    );
}

/** @param {Scope} scope */
function launchesCard(scope) {
    const trend = part(scope, 'trend');
    if (!trend || !scope.kernel) return null;
    const { count, stride, steps } = trend;
    const unit = mainUnit(scope.kernel);
    const launches = counted(scope.kernel.launchCount, 'launch');
    const columns = steps.map(([lowest, highest], step) => ({
        label: String(step * stride),
        value: highest,
        floor: stride > 1 ? lowest : null,
        tip:
            stride > 1
                ? `${stride} launches from ${step * stride}\n` +
                  `${formatQuantity(lowest, unit)} to ${formatQuantity(highest, unit)}`
                : `Launch ${step}\n${formatQuantity(highest, unit)}`,
    }));
    return card(
        `${count < scope.kernel.launchCount ? `The first ${formatNumber(count)} of` : 'All'} ${launches}`,
        columnChart(columns, 'launch, in order by device', {
            title: unitLabel(unit),
            low: 0,
            high: highestOf(columns.map(({ value }) => value)),
        }),
        stride > 1 && note(`Each column stands for ${stride} launches: solid to the lowest, faint to the highest.`),
    );
}

/** @param {Scope} scope */
function functionsCard(scope) {
    const functions = part(scope, 'functions');
    if (!functions) return null;
    const unit = mainUnit(scope.kernel) ?? '';
    const launchCount = scope.kernel?.itemisedCount ?? 1;
    const share = (/** @type {Figure} */ cost) => (cost === null ? null : cost / functions.totalCost);
    return card(
        'Functions',
        dataTable(
            [
                { title: 'Function', value: (row) => row[0], class: 'name' },
                {
                    title: 'File',
                    value: (row) => row[1],
                    show: (row) => html('span', { title: row[1] }, row[1]?.split('/').pop()),
                },
                { title: '', value: (row) => row[3], show: (row) => bar(share(row[3]) ?? 0), class: 'bar-cell' },
                { title: 'Share', unit: '%', value: (row) => 100 * (share(row[3]) ?? 0) },
                { title: 'Own', unit, value: (row) => row[3] },
                { title: 'With callees', unit, value: (row) => row[4] },
                { title: 'Calls', unit: '', value: (row) => row[2] },
            ],
            functions.rows,
            15,
        ),
        launchCount > 1 && note(`Costs and calls are of one launch: the mean of ${formatNumber(launchCount)}.`),
        cutNote(functions.rows.length, functions.total, 'function', 'costliest'),
    );
}

/** @param {string} title @param {string[] | null} texts */
function listCard(title, texts) {
    return (
        texts &&
        card(
            title,
            html(
                'ol',
                {},
                texts.map((text) => html('li', {}, text)),
            ),
        )
    );
}

/** @param {Scope} scope */
function adviceCards(scope) {
    const count = scope.kernel?.launchCount ?? 0;
    const isByLaunch = scope.kernel?.launches.some(({ parts }) => 'remarks' in parts);
    return [
        listCard(
            count > 1 ? `Advice on the kernel, over its ${counted(count, 'launch')}` : 'Advice',
            part(scope, 'advice'),
        ),
        isByLaunch
            ? listCard(`The profiler’s remarks${onLaunch(scope)}`, part(scope, 'remarks'))
            : listCard('The profiler’s remarks on the kernel', part(scope, 'kernelRemarks')),
    ];
}

/**
 * @param {Metric[]} metrics the kernel's
 * @param {Metric[]} measures the launch's, if it is one of several
 */
function metricsCard(metrics, measures) {
    const ofLaunch = new Map(measures.map(({ name, value }) => [name, value]));
    const varies = measures.length > 0 || metrics.some(({ repeats }) => repeats);
    return (
        metrics.length > 0 &&
        card(
            'Metrics',
            dataTable(
                [
                    { title: 'Metric', value: ({ name }) => name },
                    exactColumn('This launch', ({ name }) => ofLaunch.get(name) ?? null),
                    exactColumn(varies ? 'Median' : 'Value', ({ value }) => value),
                    exactColumn('Lowest repeat', ({ repeats }) => repeats?.minimum ?? null),
                    exactColumn('Highest repeat', ({ repeats }) => repeats?.maximum ?? null),
                    { title: 'Unit', value: ({ unit }) => unitLabel(unit), class: 'rest' },
                ],
                metrics,
                25,
            ),
        )
    );
}

/**
 * @param {string} title
 * @param {(metric: Metric) => Figure} value
 * @returns {Column<Metric>}
 */
function exactColumn(title, value) {
    const digits = new Intl.NumberFormat('en-US', { maximumFractionDigits: 6 });
    return {
        title,
        unit: '',
        value,
        show: (metric) => quantity(value(metric), null, digits.format(value(metric) ?? 0)),
    };
}

/** @param {Scope} scope @returns {Child[]} */
export function renderDetails(scope) {
    const metrics = part(scope, 'metrics') ?? [];
    const measures = part(scope, 'measures') ?? [];
    const pipes = pipesCard(measures) || pipesCard(metrics);
    const cores = part(scope, 'cores');
    const paths = part(scope, 'paths');
    return [
        html('div', { class: 'cards' }, factsCard(scope), pipes),
        ...adviceCards(scope),
        launchesCard(scope),
        ...(cores ? coreCards(cores) : []),
        paths && memoryCard(paths.rows, measures.find(({ name }) => name === 'duration_us')?.value ?? null),
        functionsCard(scope),
        metricsCard(metrics, (scope.kernel?.launchCount ?? 0) > 1 ? measures : []),
        !pipes && gap(scope, 'pipe utilisation', 'metrics', 'compute'),
        !cores && gap(scope, 'figures per core', 'cores', 'occupancy'),
        !paths && gap(scope, 'memory paths', 'paths', 'memory'),
    ];
}

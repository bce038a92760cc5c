// The tabs, the kernel and launch selectors, and the address that records them.
import { installTooltip, repaintCharts } from './chart.js';
import { catalog, mainUnit } from './data.js';
import { button, chooser, html, refill } from './dom.js';
import { counted, formatQuantity } from './format.js';
import { keepingPlace } from './keep-place.js';
import { availableViews, renderView, viewHasData } from './views.js';

/** @type {{view: string, kernel: number, launch: number, place?: Scope['place']}} `launch` is a place in the list */
const appState = { view: 'overview', kernel: 0, launch: 0 };

/** @returns {Scope} */
function currentScope() {
    const kernel = catalog().kernels.at(appState.kernel);
    return { kernel, launch: kernel?.launches.at(appState.launch), place: appState.place, choosePlace };
}

/** @param {Scope['place']} place */
function choosePlace(place) {
    appState.place = place;
    history.replaceState(null, '', stateAddress());
}

/** @param {string | null} text */
function wholeNumber(text) {
    return text && /^\d+$/.test(text) ? Number(text) : null;
}

/** @param {Launch[]} launches */
function spansDevices(launches) {
    return launches.some(({ device }) => device !== launches[0].device);
}

/** A link may name only what it changes, as `#view=source` does. */
function readAddress() {
    const asked = new URLSearchParams(location.hash.slice(1));
    const [kernel, index, device, line] = ['kernel', 'launch', 'device', 'line'].map((key) =>
        wholeNumber(asked.get(key)),
    );
    if (kernel !== null && kernel !== appState.kernel && kernel < catalog().kernels.length)
        Object.assign(appState, { kernel, launch: 0 });
    const launch = (currentScope().kernel?.launches ?? []).findIndex(
        (each) => (each.index ?? 0) === index && (device === null || each.device === device),
    );
    if (launch >= 0) appState.launch = launch;
    appState.place = line === null ? undefined : { file: asked.get('file') ?? '', line };
    appState.view = availableViews().find((view) => view.id === asked.get('view'))?.id ?? appState.view;
}

/** It holds the launch's own number, as the selector and `--launch` do. */
function stateAddress() {
    const { kernel, launch, place } = currentScope();
    let address = `#view=${appState.view}&kernel=${appState.kernel}&launch=${launch?.index ?? 0}`;
    if (kernel && spansDevices(kernel.launches)) address += `&device=${launch?.device}`;
    return place ? `${address}&${new URLSearchParams({ file: place.file, line: String(place.line) })}` : address;
}

/** @param {Partial<typeof appState>} change */
function navigate(change) {
    Object.assign(appState, change);
    if (location.hash !== stateAddress()) history.pushState(null, '', stateAddress());
    const panel = /** @type {HTMLElement} */ (document.getElementById('panel'));
    panel.style.minHeight = '';
    if (Object.keys(change).join() === 'launch') keepingPlace(panel, showState);
    else showState();
}

/** @param {Kernel} kernel */
function launchChooser(kernel) {
    const launches = [...kernel.launches].sort(
        (a, b) => (a.device ?? 0) - (b.device ?? 0) || (a.index ?? 0) - (b.index ?? 0),
    );
    const severalDevices = spansDevices(launches);
    const options = launches.map((launch) =>
        [
            `#${launch.index ?? 0}`,
            severalDevices && `device ${launch.device}`,
            launch.value !== null && formatQuantity(launch.value, mainUnit(kernel)),
            launch.leftOut && 'figures only',
        ]
            .filter(Boolean)
            .join(' · '),
    );
    const node = chooser('Launch', options, launches.indexOf(kernel.launches[appState.launch]), (index) =>
        navigate({ launch: kernel.launches.indexOf(launches[index]) }),
    );
    if (launches.length < kernel.launchCount)
        node.append(html('span', {}, `${launches.length} of ${counted(kernel.launchCount, 'launch')}`));
    return node;
}

/** @param {boolean} byLaunch whether the view differs from launch to launch */
function showSelectors(byLaunch) {
    const selectors = /** @type {HTMLElement} */ (document.getElementById('selectors'));
    const focused = selectors.contains(document.activeElement) && document.activeElement?.getAttribute('aria-label');
    const { kernels } = catalog();
    const { kernel } = currentScope();
    refill(
        selectors,
        kernels.length > 1 &&
            chooser(
                'Kernel',
                kernels.map(({ name }) => name.slice(0, 100)),
                appState.kernel,
                (index) => navigate({ kernel: index, launch: 0, place: undefined }),
            ),
        byLaunch && kernel && kernel.launches.length > 1 && launchChooser(kernel),
    );
    if (focused)
        /** @type {HTMLElement | null} */ (selectors.querySelector(`[aria-label="${focused}"]`))?.focus({
            preventScroll: true,
        });
}

function showState() {
    const scope = currentScope();
    const panel = /** @type {HTMLElement} */ (document.getElementById('panel'));
    for (const view of availableViews()) {
        const tab = /** @type {HTMLElement} */ (document.getElementById(`tab-${view.id}`));
        const chosen = view.id === appState.view;
        tab.setAttribute('aria-selected', String(chosen));
        tab.tabIndex = chosen ? 0 : -1;
        tab.classList.toggle('empty', !viewHasData(view, scope));
        if (!view.render) /** @type {HTMLElement} */ (document.getElementById(view.id)).hidden = !chosen;
        if (!chosen) continue;
        showSelectors(Boolean(view.feature));
        panel.hidden = !view.render;
        panel.parentElement?.setAttribute('aria-labelledby', tab.id);
        refill(panel, renderView(view, scope));
        tab.scrollIntoView({ block: 'nearest', inline: 'nearest' });
    }
    document
        .querySelectorAll('article.kernel')
        .forEach((article, index) => article.toggleAttribute('hidden', index !== appState.kernel));
    document
        .querySelectorAll('#kernels tbody tr')
        .forEach((row, index) => row.classList.toggle('chosen', index === appState.kernel));
}

function tabList() {
    const views = availableViews();
    const tabs = views.map(({ id, title }) =>
        button(title, () => navigate({ view: id }), { role: 'tab', id: `tab-${id}` }),
    );
    const list = html('div', { role: 'tablist', 'aria-label': 'Views' }, tabs);
    list.addEventListener('keydown', (event) => {
        const at = views.findIndex(({ id }) => id === appState.view);
        const target = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
        if (target === undefined || event.altKey) return;
        event.preventDefault();
        const tab = tabs.at(target % tabs.length);
        tab?.click();
        tab?.focus();
    });
    return html('nav', {}, list);
}

function themeButton() {
    const systemDark = matchMedia('(prefers-color-scheme: dark)');
    const root = document.documentElement;
    const isDark = () => (root.dataset.theme ? root.dataset.theme === 'dark' : systemDark.matches);
    systemDark.addEventListener('change', repaintCharts);
    return button(
        '◐',
        () => {
            root.dataset.theme = isDark() ? 'light' : 'dark';
            repaintCharts();
        },
        { id: 'theme', 'aria-label': 'Switch between light and dark', title: 'Light or dark' },
    );
}

/** @param {MouseEvent} event */
function followSourceLink(event) {
    const link = event.target instanceof Element && event.target.closest('a[data-file]');
    if (!(link instanceof HTMLElement)) return;
    event.preventDefault();
    navigate({ view: 'source', place: { file: link.dataset.file ?? '', line: Number(link.dataset.line) } });
    scrollTo(0, 0);
}

function followAddress() {
    readAddress();
    history.replaceState(null, '', stateAddress());
    showState();
    scrollTo(0, 0);
}

export function start() {
    const masthead = /** @type {HTMLElement} */ (document.querySelector('.masthead'));
    const main = /** @type {HTMLElement} */ (document.querySelector('main'));
    document.getElementById('no-script')?.remove();
    const top = html('div', { class: 'top' });
    masthead.append(html('div', { id: 'selectors' }), themeButton());
    masthead.before(top);
    top.append(masthead, tabList());
    main.setAttribute('role', 'tabpanel');
    main.append(html('section', { id: 'panel', class: 'stack' }));
    main.addEventListener('click', followSourceLink);
    addEventListener('hashchange', followAddress);
    installTooltip();
    appState.view = main.querySelector('section')?.id ?? appState.view;
    followAddress();
}

// Draws a view again for another launch, with its controls and its scrolling as the reader left them.

/**
 * The elements that match, by a name that is the same in another launch's view.
 * @param {HTMLElement} panel
 * @param {string} selector
 */
function namedControls(panel, selector) {
    /** @type {Map<string, Element>} */
    const named = new Map();
    for (const node of panel.querySelectorAll(selector)) {
        // A card's title may hold counts.
        let name = (node.closest('[data-card]')?.getAttribute('data-card') ?? '').replace(/[\d,]+/g, '');
        name += node.getAttribute('aria-label') ?? (node.matches('th') ? node.textContent : '');
        while (named.has(name)) name += '+';
        named.set(name, node);
    }
    return named;
}

/**
 * Each gives a new control the state of the old one. Earlier ones may make the controls of later ones.
 * @type {[selector: string, restore: (node: any, old: any) => void][]}
 */
const controlRestorers = [
    [
        'select',
        (node, old) => {
            const index = [...node.options].findIndex(({ text }) => text === old.selectedOptions[0]?.text);
            if (index < 0 || index === node.selectedIndex) return;
            node.selectedIndex = index;
            node.dispatchEvent(new Event('change'));
        },
    ],
    [
        'details',
        (node, old) => {
            node.open = old.open;
            if (old.open) node.dispatchEvent(new Event('toggle'));
        },
    ],
    [
        'input',
        (node, old) => {
            node.value = old.value;
            if (old.value) node.dispatchEvent(new Event('input'));
        },
    ],
    [
        'th',
        (node, old) => {
            for (let press = 0; press < 2 && node.ariaSort !== old.ariaSort; press++)
                node.querySelector('button')?.click();
        },
    ],
    [
        '.more',
        (node, old) => {
            const rowCount = (/** @type {Element} */ more) =>
                more.parentElement?.querySelectorAll('tbody tr').length ?? 0;
            while (!node.hidden && rowCount(node) < rowCount(old)) node.click();
        },
    ],
];

/** @param {HTMLElement} panel @param {() => void} redraw */
export function keepingPlace(panel, redraw) {
    const olds = controlRestorers.map(([selector]) => namedControls(panel, selector));
    const scrolled = [...namedControls(panel, '.scroll:not(.listing-frame)')].map(
        ([name, { scrollLeft, scrollTop }]) => ({ name, scrollLeft, scrollTop }),
    );
    const top = scrollY;
    // Charts are drawn a few frames later, and until then the page must not shrink under the reader.
    panel.style.minHeight = `${panel.offsetHeight}px`;
    redraw();
    controlRestorers.forEach(([selector, restore], kind) => {
        for (const [name, node] of namedControls(panel, selector))
            if (olds[kind].has(name)) restore(node, olds[kind].get(name));
    });
    const frames = namedControls(panel, '.scroll:not(.listing-frame)');
    for (const { name, scrollLeft, scrollTop } of scrolled) frames.get(name)?.scrollTo(scrollLeft, scrollTop);
    scrollTo(0, top);
}

// Builds elements. Text only ever becomes text nodes: the script parses no markup.

/**
 * @template {Element} Built
 * @param {Built} node
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function fill(node, attributes, children) {
    for (const [name, value] of Object.entries(attributes))
        if (value !== null && value !== undefined && value !== false)
            node.setAttribute(name, value === true ? '' : String(value));
    for (const child of children) if (child) node.append(child);
    return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {(Child | Child[])[]} children
 */
export function html(tag, attributes = {}, ...children) {
    return fill(document.createElement(tag), attributes, children.flat());
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {(Child | Child[])[]} children
 */
export function svg(tag, attributes = {}, ...children) {
    return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children.flat());
}

/** @param {Element} parent @param {(Child | Child[])[]} children */
export function refill(parent, ...children) {
    parent.replaceChildren();
    fill(parent, {}, children.flat());
}

/** @param {string} title @param {(Child | Child[])[]} children */
export function card(title, ...children) {
    return html('div', { class: 'card', 'data-card': title }, html('h3', {}, title), ...children);
}

/** @param {(Child | Child[])[]} children */
export function note(...children) {
    return html('p', { class: 'note' }, ...children);
}

/**
 * Shows what lies between backquotes as code.
 * @param {string} text
 */
export function withCode(text) {
    return text.split('`').map((piece, index) => (index % 2 ? html('code', {}, piece) : piece));
}

/** @param {number} share from 0 to 1 @param {string} [tone] */
export function bar(share, tone = '') {
    const width = 100 * Math.min(share || 0, 1);
    return html('span', { class: `bar ${tone}` }, html('i', { style: `width:${width.toFixed(1)}%` }));
}

/**
 * Leaves out the pairs that have no value.
 * @param {[string, Child][]} pairs
 * @param {string} [layout]
 */
export function figures(pairs, layout = 'figures') {
    return html(
        'dl',
        { class: layout },
        pairs.map(([label, value]) => value && html('div', {}, html('dt', {}, label), html('dd', {}, value))),
    );
}

/** @param {string} text @param {() => void} act @param {Attributes} [attributes] */
export function button(text, act, attributes = {}) {
    const node = html('button', { type: 'button', ...attributes }, text);
    node.addEventListener('click', act);
    return node;
}

/**
 * A button that looks like a link, for going to a place in the view.
 * @param {string} text
 * @param {() => void} act
 */
export function linkButton(text, act) {
    return button(text, act, { class: 'link', title: text });
}

/**
 * A labelled drop-down list.
 * @param {string} label
 * @param {string[]} options
 * @param {number} chosen
 * @param {(index: number) => void} choose
 */
export function chooser(label, options, chosen, choose) {
    const select = html(
        'select',
        { 'aria-label': label },
        options.map((text) => html('option', {}, text)),
    );
    select.selectedIndex = chosen;
    select.addEventListener('change', () => choose(select.selectedIndex));
    return html('label', { class: 'chooser' }, html('span', {}, label), select);
}

/**
 * Built only when it is opened.
 * @param {string} summary
 * @param {() => Child} build
 */
export function folded(summary, build) {
    const details = html('details', {}, html('summary', {}, summary));
    details.addEventListener('toggle', () => details.append(build() || ''), { once: true });
    return details;
}

// Every element is made here, and text only ever enters as a text node: it
// comes from agents, and must not become markup.

// h makes an element from a name such as "li.row", its properties and its
// children. Keys that start with -- are CSS variables.
export function h(name, props, ...children) {
  const [tag, ...classes] = name.split('.');
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  for (const [key, value] of Object.entries(props ?? {})) {
    if (key.startsWith('--')) element.style.setProperty(key, value);
    else if (value !== undefined) element.setAttribute(key, value);
  }
  element.append(...children.flat(Infinity).filter(child => child || child === 0));
  return element;
}

// show makes parent's children equal to nodes, and touches only what differs,
// so that a selection, a tooltip or the focus outlives an update.
export function show(parent, ...nodes) {
  nodes = nodes.flat().filter(Boolean);
  while (parent.childNodes.length > nodes.length) parent.lastChild.remove();
  nodes.forEach((node, i) => {
    const old = parent.childNodes[i];
    if (!old) parent.append(node);
    else if (!old.tagName || old.tagName !== node.tagName) old.isEqualNode(node) || old.replaceWith(node);
    else if (!old.isEqualNode(node)) update(old, node);
  });
}

function update(old, node) {
  for (const name of new Set([...old.getAttributeNames(), ...node.getAttributeNames()])) {
    const value = node.getAttribute(name);
    if (value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else if (name === 'style') old.style.cssText = value; // the security policy refuses the attribute
    else old.setAttribute(name, value);
  }
  show(old, [...node.childNodes]);
}

export const count = (n, noun) => `${n.toLocaleString('en')} ${noun}${n === 1 ? '' : 's'}`;

// span formats milliseconds roughly, such as "28m", as the command line does.
export function span(ms) {
  const seconds = Math.max(0, Math.round(ms / 1000));
  const minutes = Math.round(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (seconds < 90) return `${seconds}s`;
  if (minutes < 60) return `${minutes}m`;
  if (hours >= 48) return `${Math.floor(hours / 24)}d`;
  return minutes % 60 ? `${hours}h${String(minutes % 60).padStart(2, '0')}m` : `${hours}h`;
}

const hues = new Map();

// colour returns an agent's colour. Each new agent gets the next one.
export function colour(agent) {
  if (!hues.has(agent)) hues.set(agent, hues.size % 10);
  return `var(--agent-${hues.get(agent)})`;
}

// said makes an element for an agent's text, which runs in the direction of its own script.
export const said = (name, text, props) => h(name, {dir: 'auto', ...props}, text);

// who shows an agent's name with its colour, so that colour is never the only cue.
export const who = agent => h('span.who', {'--agent': colour(agent), title: agent}, said('bdi', agent));

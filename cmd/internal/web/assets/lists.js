// The parts of the page that are lists. Each takes the page and the view, and
// returns its elements.
import {colour, count, h, said, span, who} from './dom.js';

// expanded holds how many further rows each list was asked for.
export const expanded = new Map();

// list shows the first few items that pass the filter, and a button for more.
function list(name, view, {items, text, patterns = item => item.patterns, row, first, empty}) {
  const found = items.filter(item => view.matches(text(item), patterns(item)));
  if (!found.length) return h('p.empty', null, items.length ? 'Nothing matches the filter.' : empty);
  const shown = found.slice(0, first + (expanded.get(name) ?? 0));
  return [
    h('ul', null, shown.map(row)),
    shown.length < found.length && h('button', {'data-list': name}, `Show more (${(found.length - shown.length).toLocaleString('en')})`),
  ];
}

const joined = (nodes, separator) => nodes.flatMap((node, i) => (i ? [separator, node] : [node]));
const clipped = (name, text) => said(`${name}.clip`, text, {title: text});

function paths(patterns, most) {
  const rest = patterns.length - most;
  return h('span.paths', null,
    joined(patterns.slice(0, most).map(p => said('code', p)), ' '),
    rest > 0 && [' ', h('small', {title: patterns.slice(most, 50).join('\n')}, `+${rest} more`)]);
}

const tones = {
  waiting: 'warn', wait: 'warn', gone: 'warn', ready: 'good', landed: 'good',
  denied: 'bad', deny: 'bad', violation: 'bad', conflict: 'bad', failed: 'bad',
};

const attention = (page, view) => list('attention', view, {
  items: page.attention.map(line => line.split(/: (.*)/s)),
  text: line => line,
  first: 8,
  empty: page.forecast ? 'Nothing needs you.' : 'Looking through the worktrees.',
  row: ([label, text]) => h('li', null, h(`span.pill.${tones[label] ?? ''}`, null, label), said('span', text)),
});

const agents = (page, view) => list('agents', view, {
  items: page.agents,
  text: a => [a.name, a.state, a.doing, a.branch, a.client, a.work],
  patterns: a => [...page.claims, ...page.waiting].filter(c => c.agent === a.name).flatMap(c => c.patterns),
  first: 12,
  empty: 'No one is at work.',
  row: a => h(`li.${a.state || 'idle'}`, null,
    h('p', null, who(a.name), a.branch !== a.name && clipped('code.soft', a.branch),
      a.state && h(`span.end.pill.${tones[a.state] ?? ''}`, {title: count(a.claims, 'claim')}, a.state)),
    a.seen && h('p.soft.under', null, clipped('span', a.doing || a.client), h('time.end', {title: 'Last activity'}, `${span(view.now - a.seen)} ago`)),
    a.stage !== 'empty' && h('p.soft.under', null,
      clipped(`span.stage.${tones[a.stage] ?? 'soft'}`, a.work), h('span.end', {title: 'Commits ahead of trunk, and behind it'}, a.figures))),
});

const waiting = (page, view) => list('waiting', view, {
  items: page.waiting,
  text: w => [w.agent, w.reason, w.behind],
  first: 5,
  empty: 'No one is waiting.',
  row: w => h('li', null,
    h('p', null, who(w.agent),
      h('span.soft', null, w.behind ? 'behind' : 'is next'), w.behind && who(w.behind[0]),
      w.behind?.length > 1 && h('span.soft', {title: w.behind.join(', ')}, `+${w.behind.length - 1}`),
      h('time.end.soft', null, span(view.now - w.from))),
    h('p.under', {title: w.reason}, paths(w.patterns, 1))),
});

function conflicts(page, view) {
  const caveats = view.offline && page.forecast ? ['the forecast is out of date', ...page.caveats] : page.caveats;
  const clear = caveats.length ? 'No conflicts in what was checked.' : 'Every worktree would merge cleanly.';
  return [
    list('conflicts', view, {
      items: page.conflicts,
      text: c => [c.path, c.between, c.kind],
      first: 4,
      empty: page.forecast ? clear : 'No forecast yet.',
      row: c => h('li', null,
        h('p', null, said('code', c.path), h('span.end.pill.bad', null, c.kind)),
        h('p', null, joined(c.between.map(name => (page.agents.some(a => a.name === name) ? who(name) : clipped('span', name))), '×'))),
    }),
    caveats.map(text => h('p.caveat', null, text)),
  ].flat();
}

const contested = (page, view) => list('contested', view, {
  items: page.contested,
  text: c => [c.path, c.agents],
  first: 6,
  empty: 'No one has been in anyone’s way.',
  row: c => h('li', {'--share': c.times / page.contested[0].times, title: c.agents.join(', ')},
    h('p', null, said('code', c.path), h('b.end', null, c.times))),
});

const claims = (page, view) => list('claims', view, {
  items: page.claims,
  text: c => [c.id, c.agent, c.reason, c.remarks],
  first: 15,
  empty: 'Nothing is claimed: every path is free.',
  row: c => h('li', null,
    who(c.agent),
    paths(c.patterns, 3),
    h('span.reason.soft', null, said('bdi', c.reason), c.remarks?.map(remark => h('span.pill', null, remark))),
    h('time.left', {'--agent': colour(c.agent), '--share': Math.min(1, (c.until - view.now) / (c.until - c.from)).toFixed(2)},
      c.hold ? `up to ${span(c.until - view.now)}` : `${span(c.until - view.now)} left`)),
});

const notes = (page, view) => list('notes', view, {
  items: page.notes,
  text: n => [n.agent, n.to, n.text],
  first: 5,
  empty: 'No notes in the last week.',
  row: n => h('li', null,
    h('p', null, who(n.agent), h('span.soft', null, n.to ? 'to' : 'to everyone'), n.to && who(n.to),
      h('time.end.soft', null, `${span(view.now - n.at)} ago`)),
    said('blockquote.under', n.text)),
});

const events = (page, view) => list('events', view, {
  items: page.events,
  text: e => [e.kind, e.agent, e.text],
  first: 15,
  empty: 'Nothing has happened yet.',
  row: e => h('li', null,
    h('time.soft', null, `${span(view.now - e.at)} ago`),
    h(`span.pill.${Object.hasOwn(tones, e.kind) ? tones[e.kind] : ''}`, null, e.kind),
    who(e.agent),
    h('span.what', null, said('bdi', e.text))),
});

export const lists = {attention, agents, waiting, conflicts, contested, claims, notes, events};

// The timeline: a lane for each agent, up to the present at its right edge.
import {colour, h, said, span, who} from './dom.js';

const minute = 60_000;
// Lengths that divide into four round steps.
const lengths = [1, 2, 4, 8, 12, 20, 40, 60].map(n => n * minute);
const mostLanes = 24;

export function timeline(page, view) {
  const lanes = page.lanes.map(l => {
    const passes = item => view.matches([l.agent, item.text], item.patterns);
    return {agent: l.agent, holds: l.holds.filter(passes), waits: l.waits.filter(passes), marks: l.marks.filter(passes)};
  }).filter(l => l.holds.length + l.waits.length + l.marks.length);
  if (!lanes.length) return h('p.empty', null, page.lanes.length ? 'Nothing matches the filter.' : 'Nothing was held in the last hour.');

  const first = lanes.flatMap(l => [...l.holds, ...l.waits, ...l.marks]).reduce((at, item) => Math.min(at, item.from ?? item.at), view.now);
  const length = lengths.find(n => n >= view.now - first) ?? lengths.at(-1);
  const place = at => Math.min(1, Math.max(0, 1 - (view.now - at) / length));
  const percent = share => `${(share * 100).toFixed(2)}%`;

  const pixel = at => Math.round(place(at) * view.width);
  const bars = (spans, kind, verb) => cut(spans, pixel).map(s => {
    const share = place(s.until) - place(s.from);
    const text = listed(s.patterns);
    const title = `${verb} ${text} for ${span(Math.min(s.until, view.now) - s.from)}`;
    return h(`i.${kind}.${s.until > view.now ? 'ongoing' : ''}`, {'--x': percent(place(s.from)), '--w': percent(share), title},
      kind === 'lease' && share * view.width > 90 && said('bdi', text));
  });
  const mark = m => h('b', {'--x': percent(place(m.at)), title: `${m.kind}: ${m.text}`}, m.kind === 'deny' ? '×' : '!');
  // Of marks that would overlap, as an agent's retries do, only the last is drawn.
  const apart = marks => [...new Map(marks.map(m => [`${m.kind} ${Math.round(place(m.at) * view.width / 14)}`, m])).values()];

  return [
    h('div.lanes', null, lanes.slice(0, mostLanes).map(l => [
      who(l.agent),
      h('div.lane', {'--agent': colour(l.agent)}, bars(l.holds, 'lease', 'held'), bars(l.waits, 'wait', 'waited on'), apart(l.marks).map(mark)),
    ]), h('div.axis', null, [4, 3, 2, 1, 0].map(n => h('span', null, n ? `${step(length * n / 4)} ago` : 'now')))),
    lanes.length > mostLanes && h('p.empty', null, `Filter to see the other ${lanes.length - mostLanes}.`),
  ];
}

// cut turns spans that may overlap into bars that do not, each with just the patterns that
// were held throughout it. Of the bars that would start at one pixel, it keeps the last.
function cut(spans, pixel) {
  const edges = [...new Set(spans.flatMap(s => [s.from, s.until]))].sort((a, b) => a - b);
  const bars = new Map();
  edges.forEach((from, i) => {
    const during = spans.filter(s => s.from <= from && from < s.until);
    if (during.length) bars.set(pixel(from), {from, until: edges[i + 1], during});
  });
  // A wait that was interrupted has no length.
  for (const s of spans) if (s.from === s.until && !bars.has(pixel(s.from))) bars.set(pixel(s.from), {...s, during: [s]});
  return [...bars.values()].map(({from, until, during}) => ({from, until, patterns: [...new Set(during.flatMap(labels))]}));
}

const labels = s => s.patterns.map(p => (s.hold ? `${p} (until merged)` : p));
const listed = items => (items.length > 5 ? `${items.slice(0, 4).join(', ')} and ${items.length - 4} more` : items.join(', '));
const step = ms => (ms % minute ? `${ms / 1000}s` : `${ms / minute}m`);

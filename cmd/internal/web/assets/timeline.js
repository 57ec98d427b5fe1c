// The timeline: a lane for each agent, up to the present at its right edge.
import {colour, h, span, who} from './dom.js';

const minute = 60_000;
// Lengths that divide into four round steps.
const lengths = [1, 2, 4, 8, 12, 20, 40, 60].map(n => n * minute);
const mostLanes = 24;

export function timeline(page, view) {
  const lanes = page.lanes.filter(l => view.matches(l.agent, [l.holds, l.waits, l.marks].flat().map(item => item.text)));
  if (!lanes.length) return h('p.empty', null, page.lanes.length ? 'Nothing matches the filter.' : 'Nothing was held in the last hour.');

  const first = lanes.flatMap(l => [l.holds[0]?.from, l.waits[0]?.from, l.marks[0]?.at])
    .reduce((a, b) => Math.min(a, b ?? a), view.now);
  const length = lengths.find(n => n >= view.now - first) ?? lengths.at(-1);
  const place = at => Math.min(1, Math.max(0, 1 - (view.now - at) / length));
  const percent = share => `${(share * 100).toFixed(2)}%`;

  const bar = (kind, verb) => s => {
    const share = place(s.until) - place(s.from);
    const text = s.text + (s.more ? ` and ${s.more} more` : '');
    const title = `${verb} ${text} for ${span(Math.min(s.until, view.now) - s.from)}`;
    return h(`i.${kind}.${s.until > view.now ? 'ongoing' : ''}`, {'--x': percent(place(s.from)), '--w': percent(share), title},
      kind === 'lease' && share * view.width > 90 && text);
  };
  const mark = m => h('b', {'--x': percent(place(m.at)), title: `${m.kind}: ${m.text}`}, m.kind === 'deny' ? '×' : '!');
  // Of marks that would overlap, as an agent's retries do, only the last is drawn.
  const apart = marks => [...new Map(marks.map(m => [`${m.kind} ${Math.round(place(m.at) * view.width / 14)}`, m])).values()];

  return [
    h('div.lanes', null, lanes.slice(0, mostLanes).map(l => [
      who(l.agent),
      h('div.lane', {'--agent': colour(l.agent)}, l.holds.map(bar('lease', 'held')), l.waits.map(bar('wait', 'waited on')), apart(l.marks).map(mark)),
    ]), h('div.axis', null, [4, 3, 2, 1, 0].map(n => h('span', null, n ? `${step(length * n / 4)} ago` : 'now')))),
    lanes.length > mostLanes && h('p.empty', null, `Filter to see the other ${lanes.length - mostLanes}.`),
  ];
}

const step = ms => (ms % minute ? `${ms / 1000}s` : `${ms / minute}m`);

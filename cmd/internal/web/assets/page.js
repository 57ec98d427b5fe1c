// Follows the server's stream, and draws each part of the page from its last message.
import {colour, count, h, show, span} from './dom.js';
import {filter} from './filter.js';
import {folders} from './folders.js';
import {follow, link} from './link.js';
import {expanded, lists} from './lists.js';
import {timeline} from './timeline.js';

const $ = selector => document.querySelector(selector);
let page, now, frame;

function draw() {
  drawLink();
  if (!page) return;
  const unused = !page.agents.length && !page.claims.length && !page.conflicts.length && !page.events.length;
  const stuck = page.agents.filter(a => a.state === 'waiting' || a.state === 'denied').length;

  document.title = `${stuck ? `(${stuck} stuck) ` : ''}${page.repository} · dibs`;
  $('#repository').textContent = page.repository;
  $('#welcome').hidden = !unused;
  $('main').hidden = $('#filter').hidden = unused;
  show($('#totals'), unused ? [] : [
    total('agents', count(page.agents.filter(a => a.state).length, 'agent')),
    total('claims', count(page.claims.length, 'claim')),
    stuck && total('agents', `${stuck} stuck`, 'warn'),
    page.conflicts.length && total('conflicts', count(page.conflicts.length, 'conflict'), 'bad'),
  ]);
  if (unused) return;
  const view = {now, offline: Boolean(link.trouble), ...filter($('#filter').value, page.agents)};
  for (const [id, part] of Object.entries({...lists, folders, timeline})) {
    const body = $(`#${id} > div`);
    show(body, part(page, {...view, width: Math.max(body.clientWidth, 200)}));
  }
}

function drawSoon() {
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(draw);
}

const total = (id, text, tone = '') => h(`a.pill.${tone}`, {href: `#${id}`}, text);

function drawLink() {
  let state = 'connecting';
  if (page) state = page.outOfDate ? 'out of date' : 'live';
  if (link.trouble) state = 'offline';
  if (document.body.dataset.link !== state) document.body.dataset.link = $('#link').textContent = state;

  // The age is kept from screen readers, which would announce the alert again at each tick.
  const age = page && h('span', {'aria-hidden': true}, ` (this view is from ${span(Date.now() - link.heard)} ago)`);
  show($('#problems'), link.trouble ? h('p.problem', null, link.trouble, age) : page?.problems.map(text => h('p.problem', null, text)));
}

document.addEventListener('click', e => {
  const list = e.target.closest('button[data-list]')?.dataset.list;
  if (!list) return;
  expanded.set(list, (expanded.get(list) ?? 0) + 100);
  draw();
});
document.addEventListener('keydown', e => {
  if (e.key !== '/' || e.target === $('#filter')) return;
  e.preventDefault();
  $('#filter').focus();
});
$('#filter').addEventListener('input', drawSoon);
window.addEventListener('resize', drawSoon);
setInterval(() => link.trouble && drawLink(), 1000);
follow({
  now(data) {
    now = Number(data);
  },
  page(data) {
    page = JSON.parse(data);
    for (const agent of page.agents) colour(agent.name);
  },
}, drawSoon);

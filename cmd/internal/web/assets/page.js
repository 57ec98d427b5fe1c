// Follows the server's stream, and draws each part of the page from its last message.
import {colour, count, h, show} from './dom.js';
import {folders} from './folders.js';
import {expanded, lists} from './lists.js';
import {timeline} from './timeline.js';

const $ = selector => document.querySelector(selector);
let page, now, source, retry, frame;

function draw() {
  if (!page) return;
  const words = $('#filter').value.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = (...texts) => {
    const text = words.length ? texts.flat().join(' ').toLowerCase() : '';
    return words.every(word => text.includes(word));
  };
  const unused = !page.agents.length && !page.claims.length && !page.conflicts.length && !page.events.length;
  const stuck = page.agents.filter(a => a.state === 'waiting' || a.state === 'denied').length;

  document.title = `${stuck ? `(${stuck} stuck) ` : ''}${page.repository} · dibs`;
  $('#repository').textContent = page.repository;
  $('#welcome').hidden = !unused;
  $('main').hidden = $('#filter').hidden = unused;
  showProblems(page.problems);
  show($('#totals'), unused ? [] : [
    total('agents', count(page.agents.length, 'agent')),
    total('claims', count(page.claims.length, 'claim')),
    stuck && total('agents', `${stuck} stuck`, 'warn'),
    page.conflicts.length && total('conflicts', count(page.conflicts.length, 'conflict'), 'bad'),
  ]);
  if (unused) return;
  for (const [id, part] of Object.entries({...lists, folders, timeline})) {
    const body = $(`#${id} > div`);
    show(body, part(page, {now, matches, width: Math.max(body.clientWidth, 200)}));
  }
}

function drawSoon() {
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(draw);
}

const total = (id, text, tone = '') => h(`a.pill.${tone}`, {href: `#${id}`}, text);
const showProblems = problems => show($('#problems'), problems.map(text => h('p.problem', null, text)));

function setLink(state) {
  if (document.body.dataset.link !== state) document.body.dataset.link = $('#link').textContent = state;
}

// A hidden tab lets go of its stream, and the server then does no work for it.
function connect() {
  source?.close();
  clearTimeout(retry);
  if (document.hidden) return;
  source = new EventSource('events');
  source.addEventListener('now', e => {
    now = Number(e.data);
    setLink('live');
    drawSoon();
  });
  source.addEventListener('page', e => {
    page = JSON.parse(e.data);
    for (const agent of page.agents) colour(agent.name);
    drawSoon();
  });
  source.addEventListener('failure', e => showProblems([e.data]));
  source.addEventListener('error', () => {
    setLink('offline');
    source.close();
    retry = setTimeout(connect, 1000);
  });
}

document.addEventListener('visibilitychange', connect);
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
connect();

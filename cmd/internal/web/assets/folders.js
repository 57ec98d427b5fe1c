// The map of the repository: a tile for each folder, and in it a dot for each
// file, or for a share of them where they would not fit.
import {colour, count, h, said, who} from './dom.js';

const pitch = 11; // of the dots, as in page.css
const usualWidth = 150;
const padding = 24; // of a tile, with its gap

export function folders(page, view) {
  if (!page.folders.length) return h('p.empty', null, 'The repository has no files yet.');
  const rows = Math.ceil(page.folders.length * usualWidth / view.width);
  const sought = view.paths.map(path => tileOf(path, page.folders));
  return h('div.map', null, layOut(page.folders, rows).map(row => {
    const weights = row.reduce((sum, f) => sum + weight(f), 0);
    return h('div', null, row.map(f => tile(f, view.width * weight(f) / weights, sought.includes(f), view)));
  }));
}

// tileOf returns the deepest folder above a path. The folders are in order, so that is the last.
const tileOf = (path, folders) => folders.findLast(f => `${path}/`.startsWith(`${f.path.toLowerCase()}/`));

// A tile grows slowly with its folder, so that the smallest still has room for a name.
const weight = folder => 4 + Math.log2(1 + folder.files);

// layOut cuts the folders, in their order, into rows of about equal weight.
function layOut(folders, rows) {
  const total = folders.reduce((sum, f) => sum + weight(f), 0);
  const cut = Array.from({length: rows}, () => []);
  let before = 0;
  for (const f of folders) {
    cut[Math.floor((before + weight(f) / 2) / total * rows)].push(f);
    before += weight(f);
  }
  return cut.filter(row => row.length);
}

// shorten drops the outer folders of a name that its tile has no room for.
function shorten(name, width) {
  const parts = name.split('/');
  const fits = () => parts.join('/').length * 7 < width - 50;
  if (fits() || parts.length <= 2) return name;
  while (parts.length > 2 && !fits()) parts.shift();
  return `…/${parts.join('/')}`;
}

function tile(folder, width, sought, view) {
  const {path, files, holders} = folder;
  const name = path === '.' ? 'other files' : `${path}/`;
  const room = Math.max(1, Math.floor((width - padding) / pitch)) * 2;
  const scale = Math.min(1, room / files);
  const dots = holders.flatMap(s => Array.from({length: Math.ceil(s.files * scale)}, () => h('i', {'--agent': colour(s.agent)})));
  const free = files - holders.reduce((sum, s) => sum + s.files, 0);
  for (let n = Math.ceil(free * scale); n > 0 && dots.length < room; n--) dots.push(h('i'));

  const named = holders.slice(0, width > 170 ? 2 : 1);
  const faded = !sought && !view.matches([name, holders.map(s => s.agent)]);
  const title = [`${name}: ${count(files, 'file')}`, ...holders.map(s => `${s.agent} holds ${s.files}`)].join('\n');
  return h(`div.tile.${holders.length ? 'held' : ''}.${faded ? 'faded' : ''}`,
    {'--weight': weight(folder).toFixed(2), '--holder': holders.length ? colour(holders[0].agent) : 'var(--line)', title},
    h('p', null, said('b.clip', shorten(name, width)), h('small.end', null, files)),
    h('div.dots', {'aria-hidden': true}, dots.slice(0, room)),
    h('p', null, named.map(s => who(s.agent)), holders.length > named.length && h('small', null, `+${holders.length - named.length}`)));
}

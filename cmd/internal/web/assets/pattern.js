// Matches the globs of lease/pattern, so that the filter needs no server. A browser
// test compares the two.

// A token is an escape, a class, or any one character.
const token = /\\.|\[(?:\\.|[^\]])+\]|./gsu;
const fold = text => text.normalize('NFC').toLowerCase();
const literal = char => `\\u{${char.codePointAt(0).toString(16)}}`;
const compiled = new Map();

// covers reports whether a pattern matches a path.
export function covers(pattern, path) {
  if (compiled.size > 20_000) compiled.clear();
  if (!compiled.has(pattern)) compiled.set(pattern, compile(pattern));
  return compiled.get(pattern)?.test(`/${fold(path)}`) ?? false;
}

function compile(pattern) {
  try {
    return new RegExp(`^(?:${expand(pattern.normalize('NFC').match(token)).map(source).join('|')})$`, 'iu');
  } catch {
    return null; // its text is still searched
  }
}

// expand returns the tokens of each alternative, without braces.
function expand(tokens) {
  const open = tokens.indexOf('{');
  if (open < 0) return [tokens];
  const choices = [[]];
  let end = open + 1;
  for (let depth = 0; end < tokens.length && (depth || tokens[end] !== '}'); end++) {
    if (tokens[end] === '{') depth++;
    if (tokens[end] === '}') depth--;
    if (tokens[end] === ',' && !depth) choices.push([]);
    else choices.at(-1).push(tokens[end]);
  }
  return choices.flatMap(choice => expand([...tokens.slice(0, open), ...choice, ...tokens.slice(end + 1)]));
}

// source returns the expression for one alternative, in which a slash leads each segment.
function source(tokens) {
  const segments = [[]];
  for (const t of tokens) t === '/' ? segments.push([]) : segments.at(-1).push(t);
  return segments.map(s => (s.join('') === '**' ? '(?:/[^/]+)*' : `/${s.map(element).join('')}`)).join('');
}

function element(t, i, segment) {
  const char = text => literal(text.replace(/^\\(?=.)/su, ''));
  if (t === '*') return segment[i - 1] === '*' ? '' : '[^/]*';
  if (t === '?') return '[^/]';
  if (!t.startsWith('[')) return char(t);
  const [, negated, members] = t.match(/^\[([!^]?)(.*)\]$/su);
  const ranges = members.replace(/(\\.|.)(?:-(\\.|.))?/gsu, (_, low, high) => `${char(low)}-${char(high ?? low)}`);
  return `(?!/)[${negated && '^'}${ranges}]`;
}

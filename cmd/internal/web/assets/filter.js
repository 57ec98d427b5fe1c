// The filter passes what has all its words. A thing also has the paths that its
// patterns cover. The terminal view's filter.go does the same.
import {covers} from './pattern.js';

const clean = path => path.split('/').filter(part => part && part !== '.').join('/');

// filter returns the paths that the user may mean, and a test of a thing's texts and patterns.
export function filter(input, agents) {
  const words = input.toLowerCase().split(/\s+/).filter(Boolean);
  // An agent's name is not taken for a file's, or it would find whoever holds *.
  const paths = words.filter(word => !agents.some(a => a.name.toLowerCase() === word));
  const spaced = words.length > 1 && words[0].includes('/') && words.at(-1).includes('.') && input.trim();

  function matches(texts, patterns = []) {
    if (!words.length) return true;
    const text = [...texts, patterns].flat().join(' ').toLowerCase();
    const covered = path => patterns.some(p => covers(p, clean(path)));
    return words.every(word => text.includes(word) || (paths.includes(word) && covered(word))) || (spaced && covered(spaced));
  }
  return {paths: paths.map(clean), matches};
}

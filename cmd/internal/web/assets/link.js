// The link to the server: its stream of events, and what is wrong when there are none.
// It uses fetch, since an EventSource does not tell why it failed.

// The server sends the time at least every two seconds.
const silentAfter = 5000;
// A connection can die without a word, as when a laptop sleeps.
const retryAfter = 30_000;

// link.trouble says why there is no news, and link.heard when the last came, by this machine's clock.
export const link = {trouble: '', heard: 0};

// follow passes each event to the handler of its name, and calls changed whenever
// link has. A hidden tab lets go of its stream, and the server then does no work for it.
export function follow(handlers, changed) {
  let connection, silence, retry;
  const report = trouble => {
    link.trouble = trouble;
    changed();
  };
  const expect = () => {
    clearTimeout(silence);
    clearTimeout(retry);
    if (document.hidden) return;
    silence = setTimeout(report, silentAfter, 'the server is not answering');
    retry = setTimeout(connect, retryAfter);
  };

  async function connect() {
    connection?.abort();
    expect();
    if (document.hidden) return;
    const {signal} = connection = new AbortController();
    const trouble = await read(signal, (name, data) => {
      expect();
      link.heard = Date.now();
      handlers[name]?.(data);
      report('');
    });
    if (signal.aborted) return;
    clearTimeout(silence);
    clearTimeout(retry);
    retry = setTimeout(connect, 1000);
    report(trouble);
  }
  document.addEventListener('visibilitychange', connect);
  connect();
}

// read passes on the events of one connection, and returns why they ended.
async function read(signal, each) {
  try {
    const response = await fetch('events', {signal});
    if (!response.ok) return `the server answers ${response.status}: ${(await response.text()).trim().slice(0, 200)}`;
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let rest = '', chunk; !(chunk = await reader.read()).done;) {
      const events = (rest + chunk.value).split('\n\n');
      rest = events.pop();
      for (const event of events) {
        const [, name, data] = event.match(/^event: (\w+)\ndata: (.*)$/s);
        if (name === 'failure') return `the server cannot read the board: ${data}`;
        each(name, data);
      }
    }
  } catch {
    // A browser does not tell a page how the network failed.
  }
  return 'cannot reach the server: is git dibs web still running?';
}

// Calls every tool with the official TypeScript client, in the current repository.
// Usage: node client.cjs <package> <toolset> <git-dibs or URL>
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");

const [pkg, toolset, server] = process.argv.slice(2);
const sdk = pkg.endsWith("/sdk")
  ? { ...require(`${pkg}/client/index.js`), ...require(`${pkg}/client/stdio.js`), ...require(`${pkg}/client/streamableHttp.js`) }
  : { ...require(pkg), ...require(`${pkg}/stdio`) };

const called = new Set();

async function connect() {
  const client = new sdk.Client({ name: "typescript-test", version: "1" }, { versionNegotiation: { mode: "auto" } });
  await client.connect(
    server.startsWith("http:")
      ? new sdk.StreamableHTTPClientTransport(new URL(server), {
          requestInit: { headers: { Authorization: `Bearer ${process.env.DIBS_MCP_TOKEN}` } },
        })
      : new sdk.StdioClientTransport({ command: server, args: ["mcp", "--tools", toolset], env: process.env }),
  );
  client.use = async (name, args, options) => {
    called.add(name);
    const schema = pkg.endsWith("/sdk") ? [undefined] : []; // the first generation takes one here
    const result = await client.callTool({ name, arguments: args }, ...schema, options);
    return { ...result.structuredContent, text: result.content[0].text, failed: !!result.isError };
  };
  return client;
}

async function dibs(alice, bob) {
  const want = { patterns: ["src/a.go"], reason: "fix it" };
  assert.match((await alice.use("dibs_claim", { patterns: ["src"], reason: "refactor" })).text, /^GRANTED/);
  const denied = await bob.use("dibs_claim", want);
  assert.match(denied.text, /^DENIED/);
  assert.equal(denied.failed, false);
  assert.equal((await bob.use("dibs_check", { paths: ["src/a.go"] })).conflicts[0].holder.reason, "refactor");

  const { you } = await alice.use("dibs_status", {});
  assert.equal((await bob.use("dibs_note", { message: "how long?", to: you })).to, you);
  assert.equal((await alice.use("dibs_notes", {})).unread[0].message, "how long?");

  const stop = new AbortController();
  const patient = { ...want, wait: "1m" };
  await assert.rejects(bob.use("dibs_claim", patient, { signal: stop.signal, onprogress: () => stop.abort() }));
  while ((await alice.use("dibs_status", {})).waiting.length > 0);

  let released;
  const onprogress = () => (released ??= alice.use("dibs_release", { all: true }));
  assert.equal((await bob.use("dibs_claim", patient, { onprogress })).granted, true);
  assert.deepEqual((await released).released[0].patterns, ["src/**"]);

  const { slug } = await alice.use("dibs_lesson_add", { title: "Flush the cache", body: "Stale tokens linger.", tags: ["auth"] });
  assert.equal((await bob.use("dibs_lesson_search", { query: "token", limit: 1 })).results[0].lesson.slug, slug);
  assert.deepEqual((await bob.use("dibs_conflicts", {})).conflicts, []);

  if (server.startsWith("http:")) return; // which has no tool that runs code
  execFileSync("git", ["config", "dibs.verify", "true"]);
  assert.equal((await bob.use("dibs_verify", {})).passed, true);
  execFileSync("git", ["switch", "-qc", "topic"]);
  execFileSync("git", ["commit", "-qm", "Start the topic", "--allow-empty"]);
  assert.deepEqual((await bob.use("dibs_land", {})).landed, ["topic"]);
}

async function agntLock(alice, bob) {
  const lock = (client, agent_name) => client.use("acquire_lock", { filepath: "a.go", agent_name, intent: "fix it" });
  assert.equal(JSON.parse((await lock(alice, "alice")).text).lock.filepath, "a.go");
  const denied = await lock(bob, "bob");
  assert.equal(denied.failed, true);
  assert.equal(JSON.parse(denied.text).blocked_by.agent_name, "alice");
  assert.equal((await alice.use("release_lock", { filepath: "a.go", agent_name: "alice" })).success, true);
  assert.equal((await lock(bob, "bob")).success, true);
  assert.equal((await alice.use("get_repo_state", {})).locks[0].agent_name, "bob");
  assert.equal((await alice.use("force_release_all", {})).success, true);
  assert.deepEqual((await bob.use("get_repo_state", {})).locks, []);
}

async function main() {
  const [alice, bob] = [await connect(), await connect()];
  const { tools } = await alice.listTools();
  await (toolset === "dibs" ? dibs : agntLock)(alice, bob);
  assert.deepEqual([...called].sort(), tools.map((tool) => tool.name).sort());
  await Promise.all([alice.close(), bob.close()]);
  console.log(`called ${called.size} tools`);
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});

// The plugin of OpenCode 2, which cannot show the person anything.
async function setup({ location, session, tool, event: events }) {
  if (!tool?.hook) return; // OpenCode 1 calls this too
  // Unless it has a server to itself, its process outlives every session.
  const standalone = process.argv.includes("--stdio");
  const parents = new Map(); // of each session that has started here; undefined if it is no sub-agent's
  const busy = new Set(); // the sessions whose turn has yet to end
  let ending; // the ends of turns and sessions, which OpenCode does not wait for

  const rootOf = async (sessionID) => {
    const { parentID } = await session.get({ sessionID }).catch(() => ({}));
    return parentID && ((await rootOf(parentID)) ?? parentID);
  };

  const hook = async (event, id, more) => {
    if (!parents.has(id)) parents.set(id, await rootOf(id));
    const payload = { session_id: id, parent_id: parents.get(id), pid: standalone ? process.pid : -1, cwd: location.directory };
    return run("opencode", { hook_event_name: event, ...payload, ...more });
  };

  const tell = (sessionID, text, resume) => text && session.synthetic({ sessionID, text, resume }).catch(() => {});

  await session.hook("prompt", async ({ sessionID, prompt }) => {
    busy.add(sessionID);
    const { context } = await hook(parents.has(sessionID) ? "chat.message" : "session.start", sessionID, { prompt: prompt?.text });
    await tell(sessionID, context, false);
  });

  await tool.hook("execute.before", async (call) => {
    busy.add(call.sessionID);
    // One MCP server answers every session.
    if (call.tool.startsWith("dibs_")) call.input = { ...call.input, session: call.sessionID };
    const { deny } = await hook("tool.execute.before", call.sessionID, { tool_name: call.tool, tool_input: call.input });
    if (deny) throw new Error(deny);
  });

  // Context is a message of its own, as the model sees no result of a tool that its code has called.
  await tool.hook("execute.after", async (call) => {
    const { context } = await hook("tool.execute.after", call.sessionID, { tool_name: call.tool, tool_input: call.input });
    await tell(call.sessionID, context, false);
  });

  await session.hook("experimental.idle", async ({ sessionID }) => {
    const { continue: text } = await hook("session.idle", sessionID, { can_continue: true });
    if (!text) busy.delete(sessionID);
    await tell(sessionID, text, true);
  });

  const endTurn = (id) => busy.delete(id) && (ending = Promise.all([ending, hook("session.idle", id)]));

  const watch = async () => {
    for await (const { type, data } of events.subscribe()) {
      const id = data?.sessionID;
      if (/^session\.execution\.(failed|interrupted|succeeded)$/.test(type)) endTurn(id);
      if (type === "session.deleted" && parents.has(id)) ending = Promise.all([ending, hook("session.end", id).then(() => parents.delete(id))]);
    }
  };
  watch().catch(() => {});

  return async () => {
    busy.forEach(endTurn); // OpenCode may stop before the event of a failed turn has come
    await ending;
    if (standalone) await Promise.all([...parents.keys()].map((id) => hook("session.end", id)));
  };
}

export default { id: "dibs", server, setup };

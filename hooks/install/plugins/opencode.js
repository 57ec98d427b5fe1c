// "opencode run" has no terminal interface, and exits as soon as its turn ends.
const oneTurn = process.argv.includes("run");

// The plugin of OpenCode 1.
const server = async ({ directory, client }) => {
  const parents = new Map(); // of sub-agents' sessions
  const started = new Set();
  const turns = new Map(); // the agent and model of each turn that may be kept going
  const continued = new Set(); // the sessions whose next prompt is our own
  let ending; // the last turn's end, which OpenCode does not wait for

  const root = (id) => (parents.has(id) ? root(parents.get(id)) : id);

  const hook = async (event, id, more) => {
    const reply = await run("opencode", {
      hook_event_name: event,
      session_id: id,
      parent_id: parents.has(id) ? root(id) : undefined,
      pid: process.pid,
      cwd: directory,
      ...more,
    });
    if (reply.warning && oneTurn) {
      console.error(reply.warning);
    } else if (reply.warning) {
      const toast = async () => client.tui.showToast({ body: { message: reply.warning, variant: "warning" } });
      toast().catch(() => {}); // there may be no terminal interface
    }
    return reply;
  };

  const end = (id) => started.delete(id) && hook("session.end", id);

  const endTurn = async (id) => {
    const turn = turns.get(id);
    const { continue: text } = await hook("session.idle", id, { can_continue: turns.delete(id) && !oneTurn });
    if (!text) return;
    continued.add(id);
    // A prompt that names no agent gets the default one, which may be allowed to do more.
    const prompt = async () => client.session.promptAsync({ path: { id }, body: { ...turn, parts: [{ type: "text", text }] } });
    await prompt().catch(() => continued.delete(id));
  };

  return {
    event: async ({ event }) => {
      const { info, sessionID } = event?.properties ?? {};
      if (event?.type === "session.created" && info?.parentID) parents.set(info.id, info.parentID);
      if (event?.type === "session.error") turns.delete(sessionID); // which is also how an interrupt shows
      if (event?.type === "session.idle") await (ending = endTurn(sessionID));
      if (event?.type === "session.deleted") await end(info?.id);
    },

    "chat.message": async ({ sessionID, agent, model, variant }, output) => {
      if (!continued.delete(sessionID)) turns.set(sessionID, { agent, model, variant });
      const event = started.has(sessionID) ? "chat.message" : "session.start";
      started.add(sessionID);
      const prompt = output?.parts?.find((part) => part.type === "text" && !part.synthetic)?.text;
      const { context } = await hook(event, sessionID, { prompt });
      const last = output?.parts?.at(-1);
      if (context && last) {
        // Parts are ordered by id.
        const { id, messageID } = last;
        output.parts.push({ id: id + "dibs", sessionID, messageID, type: "text", text: context, synthetic: true });
      }
    },

    "tool.execute.before": async ({ tool, sessionID }, output) => {
      // One MCP server answers every session, and has no other way to tell them apart.
      if (tool.startsWith("dibs_") && output?.args) output.args.session = sessionID;
      const { deny } = await hook("tool.execute.before", sessionID, { tool_name: tool, tool_input: output?.args });
      if (deny) throw new Error(deny);
    },

    "tool.execute.after": async ({ tool, sessionID, args }, output) => {
      const { context } = await hook("tool.execute.after", sessionID, { tool_name: tool, tool_input: args });
      if (!context || !output) return;
      if (Array.isArray(output.content)) output.content.push({ type: "text", text: context });
      else output.output = `${output.output ?? ""}\n\n${context}`;
    },

    "shell.env": async ({ sessionID }, output) => {
      if (sessionID && output?.env) output.env.DIBS_SESSION = sessionID;
    },

    dispose: async () => {
      await ending;
      await Promise.all([...started].map(end));
    },
  };
};

// describe says what a call of a tool may change.
function describe({ toolName, input }) {
  if (toolName === "edit" || toolName === "write") return { writes: [String(input?.path).replace(/^@/, "")] };
  if (toolName === "bash" || toolName === "powershell") return { command: input?.command, shell: toolName };
  return { read_only: /^(read|grep|find|ls|tool_search|mcp__dibs__.*)$/.test(toolName) };
}

const message = (content) => ({ customType: "dibs", content, display: false });

export default function (pi) {
  let started = false;
  let busy = false; // a turn has yet to end

  const hook = async (event, ctx, more) => {
    const reply = await run("pi", { event, session: ctx.sessionManager.getSessionId(), pid: process.pid, cwd: ctx.cwd, ...more });
    if (reply.warning && ctx.hasUI) ctx.ui.notify(reply.warning, "warning");
    else if (reply.warning) console.error(reply.warning);
    return reply;
  };

  pi.on("before_agent_start", async ({ prompt }, ctx) => {
    const { context } = await hook(started ? "prompt" : "session_start", ctx, { prompt, resumed: true });
    started = true;
    if (context) return { message: message(context) };
  });

  // The model is briefed again once it may have forgotten.
  pi.on("session_compact", () => void (started = false));

  pi.on("agent_start", () => void (busy = true));

  pi.on("tool_call", async (call, ctx) => {
    const { deny } = await hook("before_tool", ctx, describe(call));
    if (deny) return { block: true, reason: deny };
  });

  pi.on("tool_result", async (call, ctx) => {
    const { context } = await hook("after_tool", ctx, describe(call));
    if (!context) return;
    // The model sees no result of a tool that another has called.
    if (call.parentToolCallId) return void pi.sendMessage(message(context));
    return { content: [...call.content, { type: "text", text: context }], structuredContent: call.structuredContent };
  });

  pi.on("agent_before_settle", async ({ entries, outcome }, ctx) => {
    const { continue: text } = await hook("turn_end", ctx, { can_continue: outcome === "completed" });
    busy = Boolean(text);
    if (text) return { entries: [...entries, { type: "custom_message", ...message(text) }], continue: true };
  });

  // This is all that an interrupted turn fires.
  pi.on("agent_settled", async (_, ctx) => {
    if (busy) await hook("turn_end", ctx);
    busy = false;
  });

  pi.on("session_shutdown", async ({ reason }, ctx) => {
    if (reason !== "reload") await hook("session_end", ctx);
  });
}

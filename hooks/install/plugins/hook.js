// Hands the client's events to git-dibs, which makes every decision. The client
// takes any exception for a refusal, so only a denial may throw.
import { spawn } from "node:child_process";

const binary = "git-dibs";
const patienceMs = 15000;

// run resolves to the hook's reply, which is empty if anything goes wrong.
function run(client, payload) {
  return new Promise((resolve) => {
    // A client that is stopping may signal its whole process group, while the last hook runs.
    const detached = process.platform !== "win32";
    const child = spawn(binary, ["hook", client], { stdio: ["pipe", "pipe", "ignore"], windowsHide: true, detached });
    // The timeout option would keep the client from exiting when the binary is missing.
    setTimeout(() => child.kill(), patienceMs).unref();
    let reply = "";
    child.on("error", () => resolve(""));
    child.on("close", () => resolve(reply));
    child.stdout.setEncoding("utf8").on("data", (chunk) => (reply += chunk));
    child.stdin.on("error", () => {}).end(JSON.stringify(payload));
  })
    .then((reply) => JSON.parse(reply) ?? {})
    .catch(() => ({}));
}

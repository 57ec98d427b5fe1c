#!/usr/bin/env node
// Runs the native git-dibs, which npm installed as an optional dependency.
"use strict";

const { spawn } = require("node:child_process");
const { signals } = require("node:os").constants;

const windows = process.platform === "win32";
const native = `git-dibs-${process.platform}-${process.arch}`;

function fail(message) {
  console.error(`error: ${message}`);
  process.exit(1);
}

function locate() {
  if (!(native in require("./package.json").optionalDependencies)) {
    fail(`git-dibs has no npm package for ${process.platform} on ${process.arch}; build it with 'go install'`);
  }
  try {
    return require.resolve(`${native}/bin/git-dibs${windows ? ".exe" : ""}`);
  } catch {
    fail(`the package ${native} is missing; install git-dibs again, with optional dependencies`);
  }
}

// Listening starts first, so that no signal can leave the program running alone.
const forwarded = windows ? ["SIGINT"] : ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];
for (const signal of forwarded) {
  // Windows tells the whole console of Ctrl-C, and kill() there allows no cleaning up.
  process.on(signal, () => windows || child.kill(signal));
}

const child = spawn(locate(), process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => fail(`cannot run git-dibs: ${error.message}`));
child.on("exit", (code, signal) => {
  process.exitCode = code ?? 128 + signals[signal];
  if (forwarded.includes(signal)) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
});

// Loads one submission and runs its contexts, in one process for as long as each can start afresh.
"use strict";

const fs = require("node:fs");
const { createRequire } = require("node:module");
const { compileFunction } = require("node:vm");
const { Context } = require("./context.js");
const streams = require("./streams.js");
const { FOLDER, Submission } = require("./submission.js");
const traces = require("./traces.js");
const wire = require("./wire.js");

/** @typedef {{contexts: Record<string, (context: Context) => Promise<void>>, bind: (exports: unknown) => void}} Tests */

const { exit } = process;
const later = setImmediate;
/** @type {Context | undefined} */
let context;
/** @type {Submission} */
let submission;
/** @type {Tests} */
let tests;

/** @param {string} path */
function load(path) {
  const program = JSON.parse(fs.readFileSync(path, "utf8"));
  submission = new Submission(program.name, program.sources);
  if (submission.problem) return wire.report({ problems: [submission.problem] });
  submission.install();
  traces.inspectSource(program.tests);
  const filename = `${FOLDER}/<tests>`;
  const scope = { fs, require: createRequire(filename), __dirname: FOLDER, __filename: filename, __tests: {} };
  try {
    compileFunction(program.tests, Object.keys(scope), { filename })(...Object.values(scope));
  } catch (error) {
    // Without a line, the judge knows that the fault lies in the tests' code.
    return wire.report({ problems: [{ message: `${error}` }] });
  }
  tests = /** @type {Tests} */ (scope.__tests);
  wire.report({ ready: true });
}

/** Starts the next context. It ends as a program does: when the event loop has nothing left to do. */
function serve() {
  let command;
  while ((command = wire.receive())[0] !== "begin") {
    if (command.length === 0) exit();
    if (command[0] === "load") load(command[1]);
  }
  const running = (context = new Context(submission, command[2].startsWith("main"), tests.bind));
  tests.contexts[command[1]](running).catch((error) => {
    if (running.begun) running.printUncaught(error);
    else wire.report({ exception: running.describe(error) });
    if (process.getActiveResourcesInfo().length > 0) exit(1);
    process.exitCode = 1;
  });
}

function finish() {
  const code = Number(process.exitCode ?? 0) & 0xff;
  if (!restore()) return;
  process.exitCode = undefined;
  streams.renew();
  wire.report({ exit: code });
  later(serve);
}

/** Does the slow first time of what most submissions do, while nobody waits. */
function rehearse() {
  const sample = new Submission("sample.js", { "sample.js": { code: "const a = 1; function b() { return é; }" } });
  new Context(sample, false, () => {}).value([1, "a", { b: 0.5 }]);
  new console.Console(new (require("node:stream").Writable)({ write: (_, __, done) => done() })).log("a", 1, [2]);
  process.stdout.write("");
  streams.renew();
}

process.on("beforeExit", finish);
process.on("uncaughtException", (error) => {
  if (process.listenerCount("uncaughtException") > 1) return;
  if (!context) throw error;
  context.printUncaught(error);
  exit(1);
});
process.argv = [process.argv[0], `${FOLDER}/<tests>`];
rehearse();
const restore = traces.remember();
later(() => {
  for (let round = 0; round < 3; round++) restore();
  wire.report({ ready: true });
  serve();
});

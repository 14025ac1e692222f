// New standard streams for each context. Node makes its own once per process, and they keep state.
"use strict";

const { Console } = require("node:console");
const { readSync } = require("node:fs");
const { Readable, Writable } = require("node:stream");
const { writeAll } = require("./wire.js");

const chunk = Buffer.allocUnsafe(1 << 16);

/** @type {{stdin?: Readable, stdout?: Writable, stderr?: Writable, console?: Console}} */
let made = {};

function input() {
  const stream = new Readable({
    read() {
      // As from a pipe, the data comes in a later turn of the event loop.
      setImmediate(() => {
        const length = readSync(0, chunk, 0, chunk.length, null);
        this.push(length > 0 ? Buffer.from(chunk.subarray(0, length)) : null);
      });
    },
  });
  return Object.assign(stream, { fd: 0, ref: () => stream, unref: () => stream });
}

/** @param {number} fd */
function output(fd) {
  const stream = new Writable({
    write(bytes, _, done) {
      writeAll(fd, bytes);
      done();
    },
  });
  return Object.assign(stream, { fd });
}

/**
 * @param {object} owner
 * @param {keyof typeof made} name
 * @param {() => any} make
 */
function provide(owner, name, make) {
  const set = (/** @type {any} */ value) => void (made[name] = value);
  Object.defineProperty(owner, name, { configurable: true, get: () => (made[name] ??= make()), set });
}

provide(process, "stdin", input);
provide(process, "stdout", () => output(1));
provide(process, "stderr", () => output(2));
provide(globalThis, "console", () => Object.assign(new Console(process.stdout, process.stderr), { Console }));

function renew() {
  made = {};
}

module.exports = { renew };

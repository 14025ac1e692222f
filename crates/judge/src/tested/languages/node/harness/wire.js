// Commands in and reports out, on descriptors 3 and 4.
"use strict";

// Taken now, since a submission may replace them.
const { readSync, writeSync } = require("node:fs");
const { stringify } = JSON;

const COMMAND_END = 0x1e;
const chunk = Buffer.allocUnsafe(1 << 16);
let unread = Buffer.alloc(0);

/**
 * The next command's fields, or none once the judge has gone.
 * @returns {string[]}
 */
function receive() {
  let end;
  while ((end = unread.indexOf(COMMAND_END)) < 0) {
    const length = readSync(3, chunk, 0, chunk.length, null);
    if (length === 0) return [];
    unread = Buffer.concat([unread, chunk.subarray(0, length)]);
  }
  const command = unread.toString("utf8", 0, end);
  unread = unread.subarray(end + 1);
  return command.split("\x1f");
}

/**
 * @param {number} descriptor
 * @param {Uint8Array} bytes
 */
function writeAll(descriptor, bytes) {
  for (let written = 0; written < bytes.length; ) written += writeSync(descriptor, bytes, written);
}

/** @param {object} fields */
function report(fields) {
  let line = stringify(fields);
  // Half a surrogate pair is no Unicode text, and the judge would refuse the whole line.
  if (line.includes("\\ud")) line = stringify(fields, (_, it) => (typeof it === "string" ? it.toWellFormed() : it));
  writeAll(4, Buffer.from(`${line}\n`));
}

module.exports = { receive, report, writeAll };

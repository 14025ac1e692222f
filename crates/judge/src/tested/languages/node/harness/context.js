// One fresh run of the submission. The tests' generated code calls these methods, step by step.
"use strict";

const { inspect } = require("node:util");
const values = require("./values.js");
const wire = require("./wire.js");

/** A `step` command's fields before the program's arguments. */
const STEP_FIELDS = 9;

class Context {
  /**
   * @param {import("./submission.js").Submission} submission
   * @param {boolean} runsMain
   * @param {(exports: unknown) => void} bind Gives the submission its name in the tests' code.
   */
  constructor(submission, runsMain, bind) {
    this.submission = submission;
    this.runsMain = runsMain;
    this.bind = bind;
    this.begun = false;
    /** @type {string[]} */
    this.command = [];
    /** @type {Record<string, unknown>} */
    this.outcome = {};
    /** @type {unknown} */
    this.error = null;
  }

  begin() {
    if (!this.runsMain) this.bind(this.submission.run(false));
    this.begun = true;
    wire.report({});
  }

  /** Waits for the judge's next `step` or `end`. */
  next() {
    this.command = wire.receive();
    this.outcome = {};
    this.error = null;
  }

  main() {
    // As under TESTed, the arguments follow the interpreter directly.
    process.argv = [process.argv[0], ...this.command.slice(STEP_FIELDS)];
    this.bind(this.submission.run(true));
  }

  /** @param {unknown} value */
  value(value) {
    this.outcome.value = values.encode(value);
  }

  /** @param {unknown} answer */
  checked(answer) {
    this.outcome.value_check = values.checked(answer);
  }

  /**
   * A teacher's module. If it does not load, that is not the student's fault.
   * @param {() => unknown} load
   * @param {string} name The function that it must have.
   */
  oracle(load, name) {
    try {
      const module = /** @type {Record<string, unknown>} */ (load());
      if (typeof module[name] === "function") return module;
      throw new TypeError(`the oracle does not export a function ${name}`);
    } catch (error) {
      this.outcome.value_check = this.outcome.exception_check = { crash: inspect(error), unusable: true };
      throw error;
    }
  }

  /** @param {unknown} error */
  caught(error) {
    this.error = error;
    if (!this.outcome.value_check) this.outcome.exception = this.describe(error);
  }

  /** @param {(error: unknown) => unknown} oracle */
  async checkThrown(oracle) {
    try {
      this.outcome.exception_check = values.checked(await oracle(this.error));
    } catch (error) {
      // It may have tripped over what the student threw, or did not throw.
      const messages = [{ description: inspect(error), format: "code", permission: "staff" }];
      this.outcome.exception_check ??= { result: false, messages };
    }
  }

  report() {
    wire.report(this.outcome);
  }

  /** @param {unknown} error */
  describe(error) {
    return values.thrown(error, (stack) => this.submission.frames(stack));
  }

  /**
   * Prints an exception that nothing caught, as Node would, but with the student's lines only.
   * @param {unknown} error
   */
  printUncaught(error) {
    const { type, message, frames } = this.describe(error);
    const calls = frames.reverse().map(([line, name]) => `    at ${name ? `${name}, ` : ""}line ${line}\n`);
    wire.writeAll(2, Buffer.from(`Uncaught ${type ? `${type}: ` : ""}${message}\n${calls.join("")}`));
  }
}

module.exports = { Context };

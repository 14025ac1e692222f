// The submission as a CommonJS module in strict mode that exports all of its top-level names.
"use strict";

const { readFileSync } = require("node:fs");
/** @type {any} Its loader's hooks have no published types. */
const Module = require("node:module");
const { join } = require("node:path");
const { compileFunction } = require("node:vm");
const { inspectSource } = require("./traces.js");

/** @typedef {{code: string, map?: string}} Source JavaScript, with a source map if it was TypeScript. */

const FOLDER = process.cwd();
const PARAMETERS = ["exports", "require", "module", "__filename", "__dirname"];
const STRICT = '"use strict";';
const WORD = /[\p{ID_Start}$_][\p{ID_Continue}$]*/gu;
const NEVER_DECLARED = new Set(["this", "null", "true", "false", "arguments", "eval"]);
const FRAME = /^ +at (?:async )?(?:(.*) \()?(\/[^()]*):(\d+):(\d+)\)?$/gm;

/**
 * The names that a valid script declares at its top level. The engine itself is asked: declarations
 * are hoisted above a `return`, so none of the script runs.
 * @param {string} code
 */
function declaredNames(code) {
  const words = [...new Set(code.match(WORD))].filter((word) => !NEVER_DECLARED.has(word));
  const absent = Symbol();
  const outside = Object.create(null);
  for (const word of words) outside[word] = absent;
  const probe = `${STRICT} return function () { return eval(arguments[0]); }; ${code}`;
  const lookUp = compileFunction(probe, [], { contextExtensions: [outside] })();
  return words.filter((word) => {
    try {
      return lookUp(`(${word})`) !== absent;
    } catch (error) {
      // A `let`, `const` or `class` cannot be read yet. A keyword gives a syntax error.
      return error instanceof ReferenceError;
    }
  });
}

/**
 * Why code does not compile, if it does not.
 * @param {string} code
 */
function syntaxProblem(code) {
  try {
    compileFunction(STRICT + code, PARAMETERS, { filename: "code" });
    return undefined;
  } catch (error) {
    const [, number = "1", indent] = /^code:(\d+)\n(?:.*\n(\s*)\^)?/.exec(/** @type {Error} */ (error).stack ?? "") ?? [];
    const column = indent === undefined ? undefined : indent.length + 1 - (number === "1" ? STRICT.length : 0);
    return { message: `${error}`, line: Number(number), column: column && Math.max(column, 1) };
  }
}

class Submission {
  /**
   * @param {string} name
   * @param {Record<string, Source>} sources The submission, and the other files that were translated.
   */
  constructor(name, sources) {
    this.path = `${FOLDER}/${name}`;
    /** @type {Map<string, Source>} */
    this.sources = new Map(Object.entries(sources).map(([file, source]) => [`${FOLDER}/${file}`, source]));
    const { code, map } = sources[name];
    const script = code.replace(/^#!/, "//");
    this.map = map;
    /** @type {any} The source map, once it is parsed. */
    this.lines = undefined;
    this.problem = syntaxProblem(script);
    if (this.problem) {
      if (map) this.problem = { ...this.problem, line: this.lineOf(this.problem.line, 1), column: undefined };
      return;
    }
    const exported = `\n;module.exports = { ...module.exports, ${declaredNames(script)} };`;
    this.sources.set(this.path, { code: STRICT + script + exported });
  }

  /** Makes `require` find the prepared sources, for the tests' code too. */
  install() {
    const { sources } = this;
    Module._extensions[".js"] = Module._extensions[".ts"] = this.hook(Module._extensions[".js"]);
    const resolve = Module._resolveFilename;
    /** @type {(request: string, parent: any, ...rest: unknown[]) => string} */
    Module._resolveFilename = (request, parent, ...rest) => {
      // TypeScript lets `./file.js` stand for `./file.ts`.
      const translated = request.startsWith(".") && join(parent?.path ?? FOLDER, request.replace(/\.js$/, ".ts"));
      return translated && sources.has(translated) ? translated : resolve.call(Module, request, parent, ...rest);
    };
  }

  /** @param {(module: any, path: string) => void} usual */
  hook(usual) {
    return (/** @type {any} */ module, /** @type {string} */ path) => {
      const source = this.sources.get(path);
      inspectSource(source?.code ?? readFileSync(path, "utf8"));
      return source ? module._compile(source.code, path, "commonjs") : usual(module, path);
    };
  }

  /**
   * Runs the submission's top level, and returns its exports.
   * @param {boolean} isMain
   */
  run(isMain) {
    const module = new Module(this.path);
    if (isMain) process.mainModule = module;
    require.cache[this.path] = module;
    module.load(this.path);
    return module.exports;
  }

  /**
   * The line and function of each call within the submission, outermost first.
   * @param {string} stack
   * @returns {[number, string][]}
   */
  frames(stack) {
    const own = [...stack.matchAll(FRAME)].filter(([, , path]) => path === this.path).reverse();
    const plain = (name = "") => name.replace(/^Object\./, "").replace(/.*(<anonymous>|\._on[A-Z]\w*)$/, "");
    return own.map(([, name, , line, column]) => [this.lineOf(Number(line), Number(column)), plain(name)]);
  }

  /** @type {(line: number, column: number) => number} */
  lineOf(line, column) {
    if (!this.map) return line;
    this.lines ??= new Module.SourceMap(JSON.parse(this.map));
    return this.lines.findOrigin(line, column).lineNumber ?? 1;
  }
}

module.exports = { Submission, FOLDER };

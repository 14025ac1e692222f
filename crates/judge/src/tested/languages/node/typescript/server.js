// The compile server: type-checks a submission as `tsc` would, and translates it to JavaScript.
// TypeScript's and Node's declarations are parsed once. Each request has a checker of its own.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const ts = require("typescript");
const wire = require("../harness/wire.js");

const [, , IN, MODULES] = process.argv;
const MAX_PROBLEMS = 100;

/** TESTed's flags. The submission is a module, whether or not it imports anything. */
const CHECKING = {
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.NodeNext,
  moduleDetection: ts.ModuleDetectionKind.Force,
  allowImportingTsExtensions: true,
  noEmit: true,
  typeRoots: [`${MODULES}/@types`],
};
const TRANSLATING = {
  target: ts.ScriptTarget.ES2022,
  module: ts.ModuleKind.CommonJS,
  esModuleInterop: true,
  sourceMap: true,
};

const host = ts.createCompilerHost(CHECKING);
host.jsDocParsingMode = ts.JSDocParsingMode.ParseForTypeErrors;

/**
 * Remembers what `look` says about the toolchain's files, which never change.
 * @template {(file: string, ...rest: any[]) => unknown} Look
 * @param {Look} look
 * @returns {Look}
 */
function remembering(look) {
  const known = new Map();
  return /** @type {Look} */ (
    (file, ...rest) => {
      if (!file.startsWith(`${MODULES}/`)) return look(file, ...rest);
      if (!known.has(file)) known.set(file, look(file, ...rest));
      return known.get(file);
    }
  );
}

host.getSourceFile = remembering(host.getSourceFile);
host.fileExists = remembering(host.fileExists);
host.readFile = remembering(host.readFile);
host.directoryExists = remembering(ts.sys.directoryExists);
host.realpath = (/** @type {string} */ file) => file;

/** @type {ts.Program | undefined} */
let previous;

/** @param {string} name */
function check(name) {
  const program = (previous = ts.createProgram([`${IN}/${name}`], CHECKING, host, previous));
  const files = program.getSourceFiles().filter((file) => file.fileName.startsWith(`${IN}/`));
  const syntax = files.flatMap((file) => program.getSyntacticDiagnostics(file));
  const found = syntax.length > 0 ? syntax : files.flatMap((file) => program.getSemanticDiagnostics(file));
  const errors = found.filter(({ category }) => category === ts.DiagnosticCategory.Error);
  return errors.slice(0, MAX_PROBLEMS).map(({ file, start, code, messageText }) => {
    const { line = 0, character = 0 } = file?.getLineAndCharacterOfPosition(start ?? 0) ?? {};
    const message = `${ts.flattenDiagnosticMessageText(messageText, "\n").replaceAll(`${IN}/`, "")} (TS${code})`;
    const problem = { message, line: line + 1, column: character + 1 };
    return { file: path.relative(IN, file?.fileName ?? `${IN}/${name}`), is_error: true, problem };
  });
}

/** @param {string} name */
function translate(name) {
  const source = fs.readFileSync(`${IN}/${name}`, "utf8");
  const { outputText, sourceMapText } = ts.transpileModule(source, { compilerOptions: TRANSLATING, fileName: name });
  return { code: outputText.replace(/\/\/# sourceMappingURL=.*$/, ""), map: sourceMapText };
}

/**
 * @param {string} submission
 * @param {string[]} others Translated without a check, unless the submission imports them.
 */
function compile(submission, others) {
  try {
    const findings = check(submission);
    const names = findings.length > 0 ? [] : [submission, ...others];
    return { findings, sources: Object.fromEntries(names.map((name) => [name, translate(name)])) };
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    const problem = { message: "The code is nested too deeply for the compiler." };
    return { findings: [{ file: submission, is_error: true, problem }], sources: {} };
  }
}

wire.report({ ready: true });
for (let command; (command = wire.receive()).length > 0; ) wire.report(compile(command[0], command.slice(1)));

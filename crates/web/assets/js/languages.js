/** @typedef {import("@codemirror/language").LanguageSupport} Support */

/** @param {"csharp" | "css" | "haskell" | "html" | "kotlin" | "r" | "shell" | "sqlite"} name */
const mode = (name) => async () => {
  const modes = await import("../vendor/modes.js");
  return new modes.LanguageSupport(modes.StreamLanguage.define(modes[name]));
};
const cpp = async () => (await import("../vendor/cpp.js")).cpp();

/** @type {Map<string, () => Promise<Support>>} */
const loaders = new Map([
  ["bash", mode("shell")],
  ["c", cpp],
  ["cpp", cpp],
  ["csharp", mode("csharp")],
  ["css", mode("css")],
  ["haskell", mode("haskell")],
  ["html", mode("html")],
  ["java", async () => (await import("../vendor/java.js")).java()],
  ["javascript", async () => (await import("../vendor/javascript.js")).javascript()],
  ["kotlin", mode("kotlin")],
  ["python", async () => (await import("../vendor/python.js")).python()],
  ["r", mode("r")],
  ["sql", mode("sqlite")],
  ["typescript", async () => (await import("../vendor/javascript.js")).javascript({ typescript: true })],
]);

const aliases = new Map([
  ["c#", "csharp"],
  ["c++", "cpp"],
  ["js", "javascript"],
  ["json", "javascript"],
  ["py", "python"],
  ["python3", "python"],
  ["sh", "bash"],
  ["shell", "bash"],
  ["ts", "typescript"],
  ["xml", "html"],
]);

/** @param {string} name */
const canonical = (name) => aliases.get(name.toLowerCase()) ?? name.toLowerCase();

/** @param {string} name */
export async function support(name) {
  return loaders.get(canonical(name))?.();
}

/** @param {string} name */
export async function parser(name) {
  // Most descriptions hold only Python, whose parser comes without the editor's weight.
  if (canonical(name) === "python") return (await import("../vendor/python-parser.js")).parser;
  return (await support(name))?.language.parser;
}

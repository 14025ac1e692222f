// A real `selloi serve`, and Chromium to visit it. Requests to any other place are blocked.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");
export const PASSWORD = "correct horse battery";

function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const found =
    process.env.CHROMIUM ??
    names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  assert(found, "install Chromium, or set CHROMIUM to its path");
  return found;
}

/**
 * @param {string} folder
 * @param {Record<string, string>} files
 */
export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

/**
 * The files of an exercise for TESTed.
 * @param {string} path
 * @param {string} name
 * @param {unknown} suite
 */
export function exercise(path, name, suite, description = `Solve *${path}*.`) {
  const evaluation = { handler: "tested", test_suite: "suite.yaml" };
  return {
    [`${path}/config.json`]: JSON.stringify({
      programming_language: "python",
      description: { names: { en: name } },
      evaluation,
    }),
    [`${path}/evaluation/suite.yaml`]: JSON.stringify(suite),
    [`${path}/description/description.en.md`]: description,
  };
}

export class School {
  folder = mkdtempSync(join(tmpdir(), "selloi-browser-"));
  url = "";
  adminLink = "";
  /** Script errors and breaches of the content security policy, on any page. @type {string[]} */
  errors = [];
  #program = process.env.SELLOI ?? join(import.meta.dirname, "../../../../target/debug/selloi");
  /** The developer's own settings must not point a test at real data. */
  #environment = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^SELLOI_(?!CACHE$)/.test(name)),
  );
  /** @type {import("node:child_process").ChildProcess | undefined} */
  #server;
  /** @type {import("playwright-core").Browser | undefined} */
  #browser;

  /**
   * @param {string[]} args what follows `selloi serve`
   * @param {Record<string, string>} [settings] variables of the environment
   */
  async open(args, settings = {}) {
    const listen = args.includes("--listen") ? [] : ["--listen", "127.0.0.1:0"];
    const server = spawn(this.#program, ["serve", "--data", join(this.folder, "data"), ...listen, ...args], {
      env: { ...this.#environment, SELLOI_LOG: "warn", ...settings },
      stdio: ["ignore", "pipe", "inherit"],
    });
    this.#server = server;
    process.once("exit", () => server.kill("SIGKILL"));
    const started = new Promise((resolve, reject) => {
      let said = "";
      server.once("exit", () => reject(new Error(`the server ended: ${said}`)));
      server.stdout.on("data", (chunk) => {
        said += chunk;
        const link = /http\S+\/links\/\w+(?=\s)/.exec(said);
        if (link) resolve(link[0]);
      });
    });
    this.#browser = await chromium.launch({
      executablePath: findChromium(),
      args: [
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
        "--no-proxy-server",
        "--disable-gpu",
        "--disable-quic",
      ],
    });
    this.adminLink = await started;
    this.url = new URL(this.adminLink).origin;
  }

  /** @param {string[]} args */
  run(...args) {
    return execFileSync(this.#program, [...args, "--data", join(this.folder, "data")], {
      env: this.#environment,
      encoding: "utf8",
    }).trim();
  }

  /**
   * A browser of someone's own.
   * @param {import("playwright-core").BrowserContextOptions} [options]
   * @param {string[]} [others] more origins that the test itself serves
   */
  async visitor(options = {}, others = []) {
    assert(this.#browser);
    const context = await this.#browser.newContext({
      baseURL: this.url,
      viewport: { width: 1280, height: 800 },
      locale: "en-GB",
      ...options,
    });
    context.setDefaultTimeout(Number(process.env.PATIENCE ?? 60_000));
    await context.route(
      (url) => ![this.url, ...others].includes(url.origin),
      (route) => route.abort(),
    );
    const page = await context.newPage();
    page.on("pageerror", (error) => this.errors.push(error.message));
    page.on(
      "console",
      (message) => /Content.Security.Policy/.test(message.text()) && this.errors.push(message.text()),
    );
    page.on("dialog", (dialog) =>
      dialog.type() === "confirm" ? dialog.accept() : (this.errors.push(dialog.message()), dialog.dismiss()),
    );
    return page;
  }

  /**
   * Follows a one-time link, and chooses a password.
   * @param {string} link
   * @param {import("playwright-core").BrowserContextOptions} [options]
   */
  async signIn(link, options) {
    const page = await this.visitor(options);
    await page.goto(link);
    await page.locator("[name=password]").fill(PASSWORD);
    await page.keyboard.press("Enter");
    await page.waitForURL("/");
    return page;
  }

  async close() {
    await this.#browser?.close();
    if (this.#server?.kill()) await once(this.#server, "exit");
    rmSync(this.folder, { recursive: true, force: true });
    assert.deepEqual(this.errors, []);
  }
}

/**
 * @param {Page} page
 * @param {string} code
 */
export async function type(page, code) {
  await page.locator(".cm-content").focus();
  await page.keyboard.press("Control+A");
  await page.keyboard.insertText(code);
}

/**
 * Hands in by the keyboard, and waits for that very submission's verdict.
 * @param {Page} page
 * @param {string} code
 */
export async function handIn(page, code) {
  await type(page, code);
  await page.keyboard.press("Control+Enter");
  return verdict(page);
}

/** @param {Page} page */
export function verdict(page) {
  return page.locator("#feedback:not([data-stale]) > .verdict").getAttribute("data-status");
}

/**
 * Fails on what axe-core calls serious or critical, and on a page that is wider than its screen.
 * With SCREENSHOTS set to a folder, it also leaves a picture there.
 * @param {Page} page
 * @param {string} name
 */
export async function inspect(page, name) {
  await page.waitForLoadState();
  if (process.env.SCREENSHOTS)
    await page.screenshot({
      path: join(process.env.SCREENSHOTS, `${name}.png`),
      fullPage: true,
      animations: "disabled",
    });
  await page.evaluate(AXE);
  /** @type {import("axe-core").Result[]} */
  const violations = await page.evaluate(
    "axe.run({ iframes: false, resultTypes: ['violations'] }).then((found) => found.violations)",
  );
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(
    serious.map(({ id, nodes }) => `${name}: ${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
    [],
  );
  assert(
    await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth),
    `${name} scrolls sideways`,
  );
}

// A whole term, played without a terminal. Every page on the way is inspected.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { gitHost } from "./git-host.js";
import { PASSWORD, School, exercise, handIn, inspect } from "./school.js";

/** @typedef {import("playwright-core").Page} Page */

const RIGHT = "def double(n):\n    return 2 * n\n";
const MARKUP = "<img src=x onerror=alert(1)>";

/** @param {number} ofThree what the suite expects of `double(3)` */
const double = (ofThree) =>
  exercise("double", "Double", [
    {
      tab: "Doubles",
      testcases: [
        { expression: "double(2)", return: 4 },
        { expression: "double(3)", return: ofThree },
      ],
    },
  ]);
/** @type {(page: Page, name: string) => Promise<void>} */
const press = (page, name) => page.getByRole("button", { name, exact: true }).first().click();
/** @type {(page: Page, name: string) => Promise<void>} */
const go = (page, name) => page.getByRole("link", { name, exact: true }).first().click();
/** @param {Page} page */
const shownLinks = async (page) => {
  await page.getByRole("heading", { name: "Sign-in links" }).waitFor();
  return Promise.all((await page.locator("input[readonly]").all()).map((field) => field.inputValue()));
};
/** @type {(page: Page, name: string) => Promise<string>} */
const download = async (page, name) =>
  (await Promise.all([page.waitForEvent("download"), go(page, name)]))[0].path();

const school = new School();
after(() => school.close());

test("a term", async () => {
  const git = await gitHost(school.folder);
  git.commit({
    ...double(7),
    "double/solution/solution.py": RIGHT,
    "intro/config.json": '{"type": "content", "description": {"names": {"en": "Functions"}}}',
    "intro/description/description.en.md": "A function *returns* a value.",
    "broken/config.json": "{\n  oops",
  });
  await school.open(["--no-example"], git.settings);

  // The admin adds the repository, which has a broken exercise and a wrong test, and invites a teacher.
  const admin = await school.signIn(school.adminLink, { colorScheme: "dark" });
  await go(admin, "Repositories");
  await admin.getByLabel("Git URL").fill(git.url);
  await press(admin, "Add a repository");
  await admin.locator("#report:not([data-busy])").waitFor();
  assert.match(
    await admin.locator("#report").innerText(),
    /broken\/config.json:2[^]*0 of 1 pass[^]*double\/solution\/solution.py/,
  );
  await inspect(admin, "repository");
  await go(admin, "Repositories");
  await inspect(admin, "repositories");
  await admin.goto("/users");
  await admin.getByLabel("Username").fill("teacher");
  await admin.getByLabel("Role").selectOption("teacher");
  await inspect(admin, "people");
  await press(admin, "Make account");
  const [teacherLink] = await shownLinks(admin);

  // The teacher, in Brussels, makes a course with a deadline, and imports the class.
  const teacher = await school.signIn(teacherLink, { timezoneId: "Europe/Brussels" });
  await teacher.getByLabel("Name of a new course").fill("Programming 5A");
  await press(teacher, "Make course");
  await teacher.getByLabel("Name of a new series").fill("Week 1");
  await press(teacher, "Add series");
  await teacher.getByRole("checkbox", { name: "Double" }).check();
  await teacher.getByRole("checkbox", { name: "Functions" }).check();
  await inspect(teacher, "series-empty");
  await press(teacher, "Add the ticked ones");
  await press(teacher, "Move Functions up");
  await teacher.locator(".activities li:first-child", { hasText: "Functions" }).waitFor();
  await teacher.waitForLoadState();
  await teacher.getByLabel("Deadline", { exact: true }).fill("2099-07-01T22:00");
  await teacher.getByLabel("Who sees it").selectOption("open");
  await inspect(teacher, "series");
  await press(teacher, "Save");
  await go(teacher, "Members");
  const joinLink = await teacher.getByLabel("Link to join").inputValue();
  const list = `\uFEFFVoornaam;Naam;Gebruikersnaam\r\nAnn;=1+1;ann\r\nBo;${MARKUP};bo\r\n`;
  await teacher
    .getByLabel("Class list")
    .setInputFiles({ name: "5A.csv", mimeType: "text/csv", buffer: Buffer.from(list) });
  await press(teacher, "Import");
  const [annLink, boLink] = await shownLinks(teacher);
  assert(readFileSync(await download(teacher, "Download"), "utf8").includes(boLink));
  await inspect(teacher, "links");
  await go(teacher, "Done");
  await inspect(teacher, "members");

  // A third student has an account, and joins by the link.
  await admin.goto("/users");
  await admin.getByLabel("Username").fill("cas");
  await press(admin, "Make account");
  const cas = await school.signIn((await shownLinks(admin))[0], { viewport: { width: 360, height: 740 } });
  await cas.context().clearCookies();
  await cas.goto(joinLink);
  await inspect(cas, "sign-in");
  await cas.getByLabel("Username").fill("cas");
  await cas.getByLabel("Password").fill(PASSWORD);
  await press(cas, "Sign in");
  await cas.waitForURL(joinLink);
  await inspect(cas, "join");
  await press(cas, "Join this course");
  await cas.getByText("0 of 2 done").waitFor();
  await inspect(cas, "course-phone");

  // Ann, in New York, works in time, while the teacher watches.
  await teacher.goto("/courses/1");
  await inspect(teacher, "course-teacher");
  await go(teacher, "Class results");
  const ann = await school.signIn(annLink, { timezoneId: "America/New_York" });
  assert.match(await ann.locator("time").innerText(), /1 Jul 2099, 16:00/);
  await inspect(ann, "home");
  await go(ann, "Programming 5A");
  await go(ann, "Functions");
  await inspect(ann, "reading");
  await press(ann, "Mark as read");
  assert.equal(await handIn(ann, RIGHT), "wrong");
  await teacher.locator("tr:has-text('Ann') [data-status=wrong]").waitFor();

  // The deadline passes, and Bo hands in after it.
  const lab = teacher.url();
  await teacher.goto("/series/1/edit");
  const deadline = teacher.getByLabel("Deadline", { exact: true });
  assert.equal(await deadline.inputValue(), "2099-07-01T22:00");
  const passed = Math.ceil(Date.now() / 1000) * 1000;
  await deadline.evaluate((field) => field.setAttribute("step", "1"));
  await deadline.fill(
    new Date(passed)
      .toLocaleString("sv", { timeZone: "Europe/Brussels" })
      .replace(" ", "T")
      .replace(/:00$/, ""),
  );
  await press(teacher, "Save");
  const bo = await school.visitor();
  await bo.goto(boLink);
  await inspect(bo, "link");
  await bo.getByLabel("New password").fill(PASSWORD);
  await press(bo, "Sign in");
  await go(bo, "Programming 5A");
  await go(bo, "Double");
  await bo.waitForFunction((moment) => Date.now() > moment, passed);
  assert.equal(await handIn(bo, `# ${MARKUP}\n${RIGHT}`), "wrong");

  // The teacher finds the test that everybody fails, fixes it and rejudges.
  await teacher.goto(lab);
  await go(teacher, "Double");
  assert.match(await teacher.locator("tbody").innerText(), /^Doubles double\(3\)\s+2\s+Example\s*$/);
  await inspect(teacher, "failures");
  await go(teacher, "Example");
  await teacher.locator(".cm-line", { hasText: MARKUP }).waitFor();
  await teacher.getByText("After the deadline").waitFor();
  await inspect(teacher, "submission");
  git.commit(double(6));
  await admin.goto("/repositories/1");
  await press(admin, "Sync and check");
  await admin.getByText("1 of 1 pass").waitFor();
  await teacher.goto(lab);
  await press(teacher, "Rejudge");
  await teacher.getByText("2 of 2 judged again. 2 verdicts changed.").waitFor();
  await inspect(teacher, "rejudge");
  await ann.goto("/courses/1");
  await ann.getByText("2 of 2 done").waitFor();
  await inspect(ann, "course");

  // The exports tell in time from late.
  await teacher.goto(lab);
  await inspect(teacher, "grid");
  assert.deepEqual(
    readFileSync(await download(teacher, "Scores (CSV)"), "utf8")
      .trim()
      .split("\r\n")
      .slice(1),
    ['"cas","","","",0,0,""', `"bo","${MARKUP}","Bo","",0,1,"late"`, `"ann","'=1+1","Ann","",1,0,1`],
  );
  const archive = await download(teacher, "Best code (zip)");
  assert.match(
    execFileSync("unzip", ["-Z1", archive], { encoding: "utf8" }),
    /^bo\/02 Double #\d+ correct late.py\nann\/02 Double #\d+ correct.py\n$/,
  );
  assert.equal(execFileSync("unzip", ["-p", archive, "ann/*"], { encoding: "utf8" }), RIGHT);

  // The pages that the story did not pass.
  for (const path of [
    "courses/1/submissions",
    "courses/1/rejudges",
    "courses/1/edit",
    "activities",
    "account",
    "users/1",
    "waits",
    "nowhere",
  ]) {
    await admin.goto(`/${path}`);
    await inspect(admin, path.replaceAll("/", "-"));
  }
});

// How long each page takes with 500 students, 200 exercises and a million submissions. Needs sqlite3.
//
//   SELLOI=target/release/selloi node crates/web/benchmarks/pages.js
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { School, exercise, writeFiles } from "../tests/browser/school.js";

const school = new School();
const suite = [
  { tab: "All", testcases: Array.from({ length: 20 }, (_, n) => ({ expression: `f(${n})`, return: n })) },
];
for (let n = 0; n < 200; n++)
  writeFiles(join(school.folder, "course"), exercise(`week ${n % 10}/${n}`, `Exercise ${n}`, suite));
await school.open([join(school.folder, "course")]);

/** @type {(token: string, path: string, body?: object) => Promise<Response>} */
const ask = (token, path, body) =>
  fetch(school.url + path, {
    headers: { authorization: token, accept: "text/html" },
    ...(body && { method: "POST", body: JSON.stringify(body) }),
  });
const admin = school.run("token", "admin");
for (const [at, code] of ["def f(n): return 1", "def f(n): return n"].entries()) {
  await ask(admin, "/submissions.json", { submission: { exercise_id: 1, code } });
  await (await ask(admin, `/submissions/${at + 1}/events`)).text();
}
execFileSync("sqlite3", ["-bail", "-cmd", ".timeout 10000", join(school.folder, "data/selloi.db")], {
  input: readFileSync(join(import.meta.dirname, "large-school.sql")),
});

const pages = {
  [school.run("token", "student1")]:
    `/ /.json /account /courses/1 /series/5 /series/5/activities.json /activities /activities.json
    /courses/1/series/5/activities/90 /courses/1/activities/90/submissions?part=history /submissions /courses/1/submissions /submissions/3`,
  [admin]: `/courses/1 /courses/1/members /courses/1/edit /courses/1/rejudges /courses/1/submissions /courses/1/submissions?page=10000
    /courses/1/submissions?user_id=300 /courses/1/submissions?activity_id=90 /series/5/edit /series/5/grid /series/5/grid?page=2
    /series/5/grid/changes?since=1 /courses/1/activities/90/failures /submissions/500000 /users /users/300.json /repositories
    /repositories/1 /waits /series/5/scoresheet /courses/1/scoresheet`,
};
for (const [token, paths] of Object.entries(pages)) {
  for (const path of paths.split(/\s+/)) {
    const times = [];
    for (let run = 0; run < 7; run++) {
      const start = performance.now();
      const reply = await ask(token, path);
      await reply.arrayBuffer();
      times.push(performance.now() - start);
      assert.equal(reply.status, 200, path);
    }
    const [first, median] = [times[0], times.toSorted((a, b) => a - b)[3]].map((time) =>
      time.toFixed(1).padStart(6),
    );
    console.log(
      `median ${median} ms   first ${first} ms   ${token === admin ? "teacher" : "student"} ${path}`,
    );
  }
}
await school.close();

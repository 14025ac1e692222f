// A git repository behind https on loopback, served by git's own CGI program.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { writeFiles } from "./school.js";

/** @param {string} parent */
export async function gitHost(parent) {
  const [folder, key, certificate] = ["exercises", "key.pem", "certificate.pem"].map((name) =>
    join(parent, name),
  );
  const git = (/** @type {string[]} */ ...args) =>
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.org", ...args], {
      cwd: folder,
      env: { PATH: process.env.PATH },
      stdio: "pipe",
    });
  mkdirSync(folder);
  git("init");
  const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=git -addext subjectAltName=IP:127.0.0.1".split(
    " ",
  );
  execFileSync("openssl", [...request, "-keyout", key, "-out", certificate], { stdio: "pipe" });

  const server = createServer(
    { key: readFileSync(key), cert: readFileSync(certificate) },
    async (asked, reply) => {
      const [path, query] = (asked.url ?? "").split("?");
      const env = {
        PATH: process.env.PATH,
        GIT_PROJECT_ROOT: parent,
        GIT_HTTP_EXPORT_ALL: "1",
        REQUEST_METHOD: asked.method,
        CONTENT_TYPE: asked.headers["content-type"],
        PATH_INFO: path,
        QUERY_STRING: query,
      };
      const answer = execFileSync("git", ["http-backend"], { env, input: await buffer(asked) });
      const end = answer.indexOf("\r\n\r\n");
      reply.writeHead(
        200,
        answer
          .subarray(0, end)
          .toString()
          .split("\r\n")
          .flatMap((line) => line.split(": ")),
      );
      reply.end(answer.subarray(end + 4));
    },
  );
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());

  return {
    url: `https://127.0.0.1:${port}/exercises`,
    /** What a git client needs in its environment. */
    settings: { GIT_SSL_CAINFO: certificate, no_proxy: "127.0.0.1" },
    /** @param {Record<string, string>} files */
    commit(files) {
      writeFiles(folder, files);
      git("add", "--all");
      git("commit", "--message=Change");
    },
  };
}

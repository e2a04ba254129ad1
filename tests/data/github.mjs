// A stand-in for GitHub's API for the comments of pull request 7. Only the token `writer` may write.
// It leaves its port in the file `port`, and its comments in `comments.json`.
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const comments = [{ id: 1, body: "Looks good." }];

async function answer(request) {
  const path = request.url.split("?")[0].replace("/repos/team/app/issues", "");
  if (request.method === "GET") return path === "/7/comments" ? [200, comments] : [404, {}];
  if (!request.headers.authorization?.endsWith(" writer")) return [403, { message: "Resource not accessible" }];
  const { body } = await json(request);
  if (request.method === "POST" && path === "/7/comments")
    return [201, comments.push({ id: comments.length + 1, body })];
  const comment = comments.find(({ id }) => request.method === "PATCH" && path === `/comments/${id}`);
  return comment ? [200, Object.assign(comment, { body })] : [404, {}];
}

const server = createServer(async (request, response) => {
  const [status, content] = await answer(request);
  writeFileSync("comments.json", JSON.stringify(comments));
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(content));
});
server.listen(0, "127.0.0.1", () => writeFileSync("port", String(server.address().port)));

import { once } from "node:events";
import { createServer, request as forward } from "node:http";
import { connect } from "node:net";
import { onTestFinished } from "vitest";

/** An HTTP server on 127.0.0.1 that ends with the test. */
export async function startMock(respond) {
  const server = createServer(respond).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return Object.assign(server, { url: `http://127.0.0.1:${server.address().port}` });
}

/** Stands before a server, and can lose an answer after the server has acted, or keep sockets down. */
export async function startProxy(target) {
  const sockets = new Set();
  let takesSockets = true;
  const dropSockets = () => {
    for (const socket of sockets) socket.destroy();
  };
  const server = await startMock((request, response) => {
    const { method, url, headers } = request;
    proxy.requests.push(`${method} ${url}`);
    const onward = forward(target + url, { method, headers, agent: false }, (answer) => {
      if (proxy.losesAnswer(request)) answer.resume().on("end", () => response.destroy());
      else answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    });
    request.pipe(onward.on("error", () => response.destroy()));
  });
  server.on("upgrade", ({ url, headers }, near) => {
    if (!takesSockets) return near.destroy();
    const far = connect(Number(new URL(target).port), "127.0.0.1");
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
    far.write(`GET ${url} HTTP/1.1\r\n${lines.join("")}\r\n`);
    for (const socket of [near, far]) sockets.add(socket.on("error", () => {}));
    near.pipe(far).pipe(near);
  });
  onTestFinished(dropSockets);
  const proxy = {
    url: server.url,
    requests: [],
    losesAnswer: (_request) => false,
    async withoutSockets(work) {
      takesSockets = false;
      dropSockets();
      await work();
      takesSockets = true;
    },
  };
  return proxy;
}

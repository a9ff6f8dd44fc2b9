import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

/** A receiver on loopback that keeps what it is sent. `answer` is its reply, which a test may change. */
export async function startStandIn() {
  const server = createServer(async (request, response) => {
    const { status, headers, body = '' } = standIn.answer;
    standIn.requests.push({ path: request.url, headers: request.headers, body: await json(request), status });
    response.writeHead(status, headers).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const standIn = {
    url: `http://127.0.0.1:${server.address().port}`,
    answer: { status: 200 },
    requests: [],
    accepted: (path) =>
      standIn.requests.flatMap((each) => (each.status < 300 && each.path.startsWith(path) ? [each.body] : [])),
    stop: () => once(server.close(), 'close'),
  };
  return standIn;
}

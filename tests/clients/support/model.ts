import { once } from 'node:events';
import http from 'node:http';
import { json } from 'node:stream/consumers';
import { say } from './turns.ts';
import { WIRES } from './wire.ts';

function textOf(value) {
  if (typeof value === 'string') return value;
  return value && typeof value === 'object' ? Object.values(value).map(textOf).filter(Boolean).join('\n') : '';
}

/** `text` is all that the model can see; `news` is what came after its own last output. */
function describeRequest(wire, url, body) {
  const history = wire.history(body);
  const model = body.model ?? /models\/([^:]+)/.exec(url)[1];
  return { body, model, text: textOf(body), news: textOf(history.slice(history.findLastIndex(wire.isOwn) + 1)) };
}

const REVIEW_PROMPT = /You are the last check on a code change/;
const ACCEPTS = say('{"verdict":"ok","reasons":[]}');

async function takeTurn(turns, request, whenOver) {
  while (turns[0]?.kind === 'repeat' && !turns[0].condition(request)) turns.shift();
  const turn = turns[0]?.kind === 'repeat' ? turns[0].turn : turns.shift();
  if (!turn) return whenOver;
  return typeof turn === 'function' ? turn(request) : turn;
}

/**
 * A model on loopback that plays its script in order, and says it is done once the script runs out.
 * Reviews have a script and a list of their own, and are accepted once that runs out.
 */
export async function startModel(host, projectDir) {
  const wire = WIRES[host];
  const requests = [];
  const reviews = [];
  let turns = [];
  let reviewTurns = [];
  let replies = 0;

  async function answer(url, body) {
    const context = { id: ++replies, url, body };
    const aside = wire.aside?.(body);
    if (aside) return wire.reply(aside, context);
    const request = { number: requests.length + 1, ...describeRequest(wire, url, body) };
    const isReview = REVIEW_PROMPT.test(request.text);
    (isReview ? reviews : requests).push(request);
    // Gemini stops calling a model that keeps giving the same reply.
    const done = say(`Done (reply ${request.number}).`);
    const turn = await (isReview ? takeTurn(reviewTurns, request, ACCEPTS) : takeTurn(turns, request, done));
    if (turn.kind === 'error') return { status: turn.status, headers: turn.headers, ...wire.error(turn) };
    return wire.reply(
      turn.kind === 'shell' || turn.kind === 'write' ? wire[turn.kind](turn, projectDir) : turn,
      context,
    );
  }

  const server = http.createServer(async (request, response) => {
    const [url] = request.url.split('?');
    if (request.method !== 'POST' || !wire.endpoint.test(url)) return response.writeHead(404).end('{}');
    const { status = 200, headers, type, text } = await answer(url, await json(request));
    return response.writeHead(status, { 'content-type': type, ...headers }).end(text);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    reviews,
    scriptReviews(...next) {
      reviewTurns = next;
    },
    script(...next) {
      turns = next;
    },
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

import protobuf from 'protobufjs';
import { expect, test } from 'vitest';
import { startLoopback } from '../../tests/fakes/loopback.ts';
import { newUser } from '../../tests/support/home.ts';
import { startChat, startHost } from '../../tests/support/host.ts';

// The fields of OTLP's trace service that these tests use.
const { root } = protobuf.parse(`syntax = "proto3";
  message Request { repeated ResourceSpans resource_spans = 1; }
  message ResourceSpans { repeated ScopeSpans scope_spans = 2; }
  message ScopeSpans { repeated Span spans = 2; }
  message Span { string name = 5; fixed64 start = 7; fixed64 end = 8; repeated Pair attributes = 9; }
  message Pair { string key = 1; Value value = 2; }
  message Value { string text = 1; bool flag = 2; int64 whole = 3; double real = 4; List list = 5; }
  message List { repeated Value values = 1; }
  message Response { Partial partial = 1; }
  message Partial { int64 rejected = 1; string why = 2; }`);

const plain = ({ list, ...one }) => list?.values.map(plain) ?? Object.values(one)[0];

function spansIn({ body }) {
  const Request = root.lookupType('Request');
  const { spans } = Request.toObject(Request.decode(body), { longs: Number }).resourceSpans[0].scopeSpans[0];
  return spans.map(({ name, start, end, attributes }) => ({
    name,
    seconds: (end - start) / 1e9,
    ...Object.fromEntries(attributes.map(({ key, value }) => [key.replace('gen_ai.', ''), plain(value)])),
  }));
}

test('a request and its retry are one span, and only a call that succeeded has a result', async () => {
  const collector = await startLoopback((_, response) => response.end());
  const settings = { traceExport: { endpoint: collector.url, includeContent: true } };
  const { fake, turn } = await startChat({ provider: 'openai', settings });
  const calls = [
    { name: 'basics:calculate', arguments: { expression: '6*7' } },
    { name: 'basics:calculate', arguments: { expression: '1/0' } },
    { name: 'session:list' },
  ];
  fake.reply({ error: { status: 429, headers: { 'retry-after-ms': '50' } } }, { calls }, 'Done.');
  await turn('Go');
  await expect.poll(() => collector.requests).toHaveLength(1);

  const spans = spansIn(collector.requests[0]);
  const named = (start) => spans.filter(({ name }) => name.startsWith(start));
  expect(named('chat')).toMatchObject([
    { 'request.stream': true, 'response.finish_reasons': ['tool_call'] },
    { 'response.finish_reasons': ['stop'] },
  ]);
  const [retried] = named('chat');
  expect(retried).not.toHaveProperty(['error.type']);
  expect(retried['response.time_to_first_chunk']).toBeGreaterThan(0.04);
  expect(retried.seconds).toBeGreaterThan(0.04);
  expect(new Set(named('execute_tool').map((span) => span['tool.call.result'] ?? span['error.type']))).toEqual(
    new Set(['{"text":"42"}', 'failed', '{"keys":[]}']),
  );
  expect(named('invoke_agent')).toMatchObject([
    { 'provider.name': 'openai', 'request.model': retried['request.model'] },
  ]);
});

test('a busy collector is asked again, and any other refusal is named', async () => {
  const answers = [];
  const collector = await startLoopback((_, response) => {
    const [status, headers, body] = answers.shift();
    response.writeHead(status, headers).end(body);
  });
  const host = startHost(newUser());
  const configure = (...given) => {
    answers.push(...given);
    return host.request('trace.configureExport', { endpoint: collector.url, includeContent: false });
  };
  const partial = (rejected) =>
    root
      .lookupType('Response')
      .encode({ partial: { rejected, why: 'Too old' } })
      .finish();

  await configure([503], [200, { 'content-type': 'application/json' }, '{"id": "accepted"}']);
  await configure([200, {}, partial(0)]);
  await expect(configure([200, {}, partial(2)])).rejects.toThrow('it rejected 2 spans (Too old)');
  await expect(configure([429, { 'retry-after': '60' }])).rejects.toThrow('HTTP 429');
  await expect(configure([500])).rejects.toThrow('HTTP 500');
  await expect(configure([200, { 'content-type': 'text/html' }, '<html>'])).rejects.toThrow('a web page');
  expect(collector.requests).toHaveLength(7);
});

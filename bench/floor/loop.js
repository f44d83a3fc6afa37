// The least that a tool loop can do. It runs a turn for each message, so it warms up as the app does.
process.on('message', async (url) => {
  const contents = [];
  for (;;) {
    const reply = await fetch(url, { method: 'POST', body: JSON.stringify({ contents }) });
    const [event] = (await reply.text()).split('\n');
    const { content } = JSON.parse(event.slice('data: '.length)).candidates[0];
    const call = content.parts[0].functionCall;
    if (!call) break;
    contents.push(content, { role: 'user', parts: [{ functionResponse: { name: call.name, response: call.args } }] });
  }
});

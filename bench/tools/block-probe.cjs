// Preloaded into the host: tells its parent the longest wait of its event loop since the last question, in ms.
const { monitorEventLoopDelay } = require('node:perf_hooks');
const { setTimeout } = require('node:timers/promises');
const { isMainThread } = require('node:worker_threads');

if (isMainThread) {
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  process.on('message', async () => {
    // The monitor records only between two of its own ticks, so it gets some before and after the reset.
    await setTimeout(3);
    const longest = delay.max / 1e6;
    delay.reset();
    await setTimeout(3);
    process.send(longest);
  });
}

// Follows a submission to its verdict: by the event stream, and by polling while that fails.

const EVENTS = ["queued", "running", "contexts", "verdict", "annotations", "end"];

/** @param {number} waited milliseconds since the hand-in */
function pause(waited) {
  if (waited < 10_000) return 500;
  return waited < 60_000 ? 1000 : 5000;
}

/**
 * A stream starts with all that has happened so far, so an event may come twice.
 * @param {number} id
 * @param {(event: string, data: any) => void} receive
 * @returns {() => void} stops following
 */
export function follow(id, receive) {
  const began = performance.now();
  const stream = new EventSource(`/submissions/${id}/events`);
  let pushed = false;
  let over = false;
  let timer = 0;

  const stop = () => {
    over = true;
    stream.close();
    clearTimeout(timer);
  };
  const deliver = (/** @type {string} */ event, /** @type {unknown} */ data) => {
    if (over) return;
    if (event === "end") stop();
    receive(event, data);
  };
  const pollLater = () => {
    clearTimeout(timer);
    if (!over && !pushed) timer = window.setTimeout(poll, pause(performance.now() - began));
  };
  const poll = async () => {
    // A server that is restarting answers a later poll.
    const reply = await fetch(`/submissions/${id}/state`, { headers: { accept: "application/json" } }).catch(
      () => null,
    );
    if (reply?.status === 401) deliver("end", { signedOut: true });
    const events = reply?.ok ? await reply.json().catch(() => []) : [];
    for (const { event, data } of events) deliver(event, data);
    pollLater();
  };

  for (const event of EVENTS) {
    stream.addEventListener(event, ({ data }) => {
      pushed = true;
      clearTimeout(timer);
      deliver(event, JSON.parse(data));
    });
  }
  stream.addEventListener("error", () => {
    if (!pushed) return;
    pushed = false;
    pollLater();
  });
  // A proxy that buffers the stream raises no error, so silence counts as failure too.
  pollLater();
  return stop;
}

// Why the service cannot be used, in a visitor's words. A trouble that `passes` is tried again by itself.

const ASK = "Ask whoever runs this service for";
const WAITS = "What you send waits here, and the page keeps trying.";

const passing = (status, advice) => ({ status, advice: `${advice} ${WAITS}`, passes: true });
const refused = (advice) => ({ status: "Refused", advice, passes: false });

export const CONNECTING = { status: "Connecting", advice: "", passes: true };
export const IDLE = { status: "Idle: type to reconnect", advice: "", passes: false };
export const SILENT = passing("No answer", "The service is not answering.");
export const BLOCKED = passing("Blocked", "The service is up, but a proxy or firewall stops its websocket.");
const UNREACHABLE = passing("Reconnecting", "The service cannot be reached.");
const FULL = passing("Full", "The service is full, so you get in when someone leaves.");
const TOO_MANY_TABS = passing("Too many tabs", "This link is open in too many tabs. Close one.");

/**
 * Returns why a websocket to this address would fail, or null if the service would take it.
 * A browser hides why a websocket was refused, but shows the answer to a plain request for the same address.
 */
export async function diagnose(address) {
  let status, reason;
  try {
    const answer = await fetch(address, { signal: AbortSignal.timeout(4000) });
    [status, reason] = [answer.status, await answer.text()];
  } catch {
    return UNREACHABLE;
  }
  if (status === 426) return null;
  if (status === 401) return refused(aboutToken(new URL(address).searchParams.has("token"), reason));
  if (status === 429) return TOO_MANY_TABS;
  if (status === 503 && reason.includes("connections is reached")) return FULL;
  return status >= 500 ? UNREACHABLE : refused(reason);
}

function aboutToken(hasToken, reason) {
  if (!hasToken) return `This page needs a link with a token in it. ${ASK} one.`;
  if (reason.includes("expired")) return `This link has expired. ${ASK} a new one.`;
  return `This link is not valid. Check that you copied all of it, or ${ASK.toLowerCase()} a new one.`;
}

// The user and token in the page's address. A fragment is never sent to a server, so they stay out of its logs.

export function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")); // as in a phone number
  return { user: given.get("user") ?? "", token: given.get("token") ?? "" };
}

export function writeAddress(user, token) {
  const fields = new URLSearchParams(Object.entries({ user, token }).filter(([, value]) => value));
  const fragment = String(fields).replaceAll("+", "%20");
  history.replaceState(null, "", location.pathname + location.search + (fragment && `#${fragment}`));
}

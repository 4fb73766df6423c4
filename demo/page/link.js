// One conversation with the service. It reconnects, and resends what was not yet answered as a whole turn.

const IDLE = 4408; // the close code of a connection that sent nothing for too long

export class Link {
  #url;
  #listener;
  #socket = null;
  #timer;
  #failures = 0;
  #closed = false;
  #unfinished = []; // messages since the last answered end_turn
  #awaiting = []; // messages that this socket has yet to answer

  /** The listener has status(text, connected), notice(text) and update(reply, endsTurn). */
  constructor(user, token, listener) {
    this.#url = new URL("ws", location.href);
    if (user) this.#url.searchParams.set("user", user);
    if (token) this.#url.searchParams.set("token", token);
    this.#listener = listener;
    this.#connect();
    this.send("preview"); // its reply shows a returning user's habits
  }

  send(type, text = "", topic = null) {
    const id = type === "end_turn" ? crypto.getRandomValues(new Uint32Array(4)).join("-") : null;
    const message = { type, text, topic, id };
    if (this.#unfinished.at(-1)?.type === "preview") this.#unfinished.pop();
    this.#unfinished.push(message);
    if (this.#socket?.readyState === WebSocket.OPEN) this.#transmit(message);
    else if (!this.#socket) this.#connect();
  }

  close() {
    this.#closed = true;
    clearTimeout(this.#timer);
    this.#socket?.close();
  }

  #connect() {
    this.#socket = new WebSocket(this.#url.href.replace(/^http/, "ws"));
    const unlessClosed = (handle) => (event) => this.#closed || handle(event);
    this.#socket.onopen = unlessClosed(() => {
      this.#failures = 0;
      this.#awaiting = [];
      this.#listener.status("Connected", true);
      this.#unfinished.forEach((message) => this.#transmit(message));
    });
    this.#socket.onmessage = unlessClosed((event) => this.#receive(JSON.parse(event.data)));
    this.#socket.onclose = unlessClosed((event) => this.#recover(event.code));
  }

  #transmit(message) {
    this.#awaiting.push(message);
    this.#socket.send(JSON.stringify(message));
  }

  #receive(reply) {
    const message = this.#awaiting.shift();
    if (reply.type === "error") {
      this.#unfinished = this.#unfinished.filter((other) => other !== message);
      this.#listener.notice(reply.message);
      return;
    }
    if (message.type === "end_turn") this.#unfinished.splice(0, this.#unfinished.indexOf(message) + 1);
    this.#listener.update(reply, message.type === "end_turn");
  }

  async #recover(code) {
    if (code === IDLE) {
      this.#socket = null;
      this.#listener.status("Idle: type to reconnect", false);
      return;
    }
    this.#listener.status("Reconnecting", false);
    // A browser hides why a websocket was refused, but shows the answer to a plain request for the same address.
    const answer = await fetch(this.#url, { signal: AbortSignal.timeout(3000) }).catch(() => null);
    if (this.#closed) return;
    if ([400, 401, 403].includes(answer?.status)) {
      this.#listener.status("Refused", false);
      this.#listener.notice(await answer.text());
    } else {
      this.#timer = setTimeout(() => this.#connect(), Math.min(250 * 2 ** this.#failures++, 4000));
    }
  }
}

// One conversation with the service. It reconnects, and resends what was not yet answered as a whole turn.

import { BLOCKED, IDLE, SILENT, diagnose } from "./troubles.js";

const IDLE_CODE = 4408; // closes a connection that sent nothing for too long
const PATIENCE_MS = 4000; // a little more than the service waits for its store
const GIVE_UP_MS = 20_000; // then a silent socket is taken for dead

export class Link {
  #token;
  #listener;
  #socket = null;
  #retry;
  #watch = null;
  #failures = 0; // since a socket last opened
  #blocked = 0; // of those, the sockets that failed although the service would take them
  #isRetired = false;
  #hasCounted = false; // a turn, on this socket
  #settings = { type: "configure" }; // as they were when the last answered turn ended
  #unfinished = []; // messages since then
  #awaiting = []; // messages that this socket has yet to answer

  /**
   * The listener has trouble(trouble or null), update(reply, endsTurn), rejected(text, reason), forgotten() for an
   * anonymous profile that went with its socket, and waiting() for a change in `waitingTurns`.
   */
  constructor(user, token, listener) {
    this.user = user;
    this.#token = token;
    this.#listener = listener;
    this.#connect();
  }

  /** The text of each turn that was ended and has had no answer. */
  get waitingTurns() {
    return this.#turns().slice(0, -1).filter(Boolean);
  }

  /** What was fed since the last turn was ended. */
  get openText() {
    return this.#turns().at(-1);
  }

  send(type, text = "", topic = null) {
    const id = type === "end_turn" ? crypto.getRandomValues(new Uint32Array(4)).join("-") : null;
    this.#queue({ type, text, topic, id });
    this.#listener.waiting();
  }

  configure(removeFillers) {
    this.#queue({ type: "configure", remove_fillers: removeFillers });
  }

  useToken(token) {
    this.#token = token;
    this.#connect();
  }

  /** Delivers the waiting turns, out of sight, and closes. */
  retire() {
    const ignore = () => {};
    this.#listener = { ...this.#listener, trouble: ignore, update: ignore, forgotten: ignore };
    this.#isRetired = true;
    this.#closeIfDone();
  }

  #turns() {
    const turns = [""];
    for (const { type, text } of this.#unfinished) {
      if (type === "end_unit" || type === "end_turn") turns.push(turns.pop() + text);
      if (type === "end_turn") turns.push("");
    }
    return turns;
  }

  #queue(message) {
    if (this.#unfinished.at(-1)?.type === "preview") this.#unfinished.pop();
    this.#unfinished.push(message);
    if (this.#socket?.readyState === WebSocket.OPEN) this.#transmit(message);
    else if (!this.#socket && !this.#retry) this.#connect();
  }

  #address() {
    const url = new URL("ws", location.href);
    if (this.user) url.searchParams.set("user", this.user);
    if (this.#token) url.searchParams.set("token", this.#token);
    return url.href.replaceAll("+", "%20"); // a space, beyond doubt
  }

  #connect() {
    this.#disconnect();
    const socket = (this.#socket = new WebSocket(this.#address().replace(/^http/, "ws")));
    socket.onopen = () => this.#resend();
    socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    socket.onclose = (event) => this.#recover(event.code);
    this.#expectAnswer();
  }

  #disconnect() {
    clearTimeout(this.#retry);
    this.#stopExpecting();
    if (this.#socket) Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.#socket = this.#retry = null;
    this.#awaiting = [];
  }

  #closeIfDone() {
    if (this.#isRetired && !this.waitingTurns.length) this.#disconnect();
  }

  #resend() {
    this.#failures = this.#blocked = 0;
    if (this.#hasCounted && !this.user) this.#listener.forgotten();
    this.#hasCounted = false;
    for (const message of [this.#settings, ...this.#unfinished]) this.#transmit(message);
  }

  #transmit(message) {
    this.#awaiting.push(message);
    this.#socket.send(JSON.stringify(message));
    this.#expectAnswer();
  }

  #expectAnswer() {
    this.#watch ??= setTimeout(() => {
      this.#listener.trouble(SILENT);
      this.#watch = setTimeout(() => this.#connect(), GIVE_UP_MS);
    }, PATIENCE_MS);
  }

  #stopExpecting() {
    clearTimeout(this.#watch);
    this.#watch = null;
  }

  #receive(reply) {
    const message = this.#awaiting.shift();
    this.#stopExpecting();
    if (this.#awaiting.length) this.#expectAnswer();
    this.#listener.trouble(null);
    if (reply.type === "error") {
      this.#unfinished = this.#unfinished.filter((other) => other !== message);
      this.#listener.rejected(message.type.startsWith("end") ? message.text : "", reply.message);
    } else {
      if (message.type === "end_turn") this.#finishTurn(message, reply);
      this.#listener.update(reply, message.type === "end_turn");
    }
    this.#listener.waiting();
    this.#closeIfDone();
  }

  #finishTurn(ending, reply) {
    const finished = this.#unfinished.splice(0, this.#unfinished.indexOf(ending) + 1);
    this.#settings = finished.findLast(({ type }) => type === "configure") ?? this.#settings;
    this.#hasCounted ||= Boolean(reply.raw);
  }

  #recover(code) {
    this.#disconnect();
    if (code === IDLE_CODE && !this.waitingTurns.length) this.#listener.trouble(IDLE);
    else this.#probeLater();
  }

  /** Only a service that would take the websocket is asked for one, since browsers delay those that keep failing. */
  #probeLater() {
    const probe = async () => {
      const trouble = await diagnose(this.#address());
      if (this.#retry !== own) return;
      if (!trouble) {
        if (this.#blocked++) this.#listener.trouble(BLOCKED);
        return this.#connect();
      }
      this.#listener.trouble(trouble);
      if (trouble.passes) this.#probeLater();
      else this.#retry = null;
    };
    const own = (this.#retry = setTimeout(probe, Math.min(100 * 2 ** this.#failures++, 4000)));
  }
}

// Calls the service with the admin key, which is kept for this tab only.

const STORED_KEY = "regulars.key";
const TIMEOUT_MS = 120_000;

export const session = new EventTarget();
export const hasKey = () => sessionStorage.getItem(STORED_KEY) !== null;

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export async function signIn(key) {
  if (!/^[\x20-\x7e]+$/.test(key)) throw new Refusal("That is not a key. Copy it again, with nothing around it.", 400);
  await request(key, "GET", "admin/game");
  sessionStorage.setItem(STORED_KEY, key);
}

export function signOut(why = "") {
  sessionStorage.removeItem(STORED_KEY);
  session.dispatchEvent(new CustomEvent("ended", { detail: why }));
}

/** A template tag for a path under /v1/ whose parts may hold any character. */
export const path = (strings, ...parts) => String.raw(strings, ...parts.map(encodeURIComponent));

export const get = (route, query) => send("GET", route, { query });

export async function send(method, route, options) {
  try {
    return await request(sessionStorage.getItem(STORED_KEY), method, route, options);
  } catch (error) {
    if (error.status === 401 && hasKey()) signOut("The key no longer works. It may have been revoked.");
    throw error;
  }
}

export function searchParams(values) {
  return new URLSearchParams(Object.entries(values).filter(([, value]) => value != null && value !== ""));
}

async function request(key, method, route, { query = {}, body } = {}) {
  let response, answer;
  try {
    response = await fetch(`v1/${route}?${searchParams(query)}`, {
      method,
      headers: { Authorization: `Bearer ${key}`, "Content-Type": "application/json" },
      body: JSON.stringify(body),
      cache: "no-store",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    answer = await response.json();
  } catch {
    throw new Refusal("Regulars is not answering. Check that `regulars serve` is running.", 0);
  }
  if (!response.ok) throw new Refusal(answer.error?.message ?? `The answer was ${response.status}.`, response.status);
  return answer;
}

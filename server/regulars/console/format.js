// Numbers, times and names as people read them.

import { distinctName } from "./namesakes.js";

const formatter = (options) => {
  const format = new Intl.DateTimeFormat(undefined, options);
  return (seconds) => format.format(seconds * 1000);
};
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
export const DAY_S = 86_400;
const UNITS = [
  [31_557_600, "y"],
  [DAY_S, "d"],
  [3600, "h"],
  [60, "min"],
  [1, "s"],
];

export const clock = formatter({ timeStyle: "short" });
export const day = formatter({ dateStyle: "medium" });
export const utcDay = formatter({ month: "short", day: "numeric", timeZone: "UTC" });
export const moment = formatter({ dateStyle: "medium", timeStyle: "short" });

export const number = (value) => (value < 10_000 ? Math.round(value).toLocaleString("en") : COMPACT.format(value));
export const count = (value, one, many = `${one}s`) => `${number(value)} ${value === 1 ? one : many}`;
export const signed = (value) => value.toLocaleString("en", { signDisplay: "exceptZero" }).replace("-", "−");
export const capital = (text) => text[0].toUpperCase() + text.slice(1);
export const words = (code) => code.replaceAll("_", " ");

export function duration(seconds) {
  const [size, unit] = UNITS.find(([size]) => seconds >= size) ?? [0.001, "ms"];
  const amount = seconds / size;
  return `${amount < 10 && unit === "s" ? amount.toFixed(1) : Math.round(amount)} ${unit}`;
}

export function ago(seconds) {
  const passed = Date.now() / 1000 - seconds;
  if (passed < -60 || passed > 30 * 86_400) return day(seconds);
  return passed < 60 ? "just now" : `${duration(passed)} ago`;
}

const PLAIN_LETTERS = { ø: "o", ł: "l", đ: "d", ı: "i", æ: "ae", œ: "oe", ß: "ss", ς: "σ", "’": "'" };

/** The text without differences of case and accent, for searches. */
export const fold = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, "")
    .replace(/[^\0-\x7f]/g, (letter) => PLAIN_LETTERS[letter] ?? letter);

/** Ids that differ only by case, accents or spaces are nearly always a typo. */
export const plainId = (id) => fold(id).replace(/\s/g, "");

export const isNpc = (id) => id.startsWith("npc:");

export const nameOfNpc = ({ id, name }) => name || id;

/** Gives a function from an id to its name. */
export const namer = (names) => (id) =>
  distinctName({ id, name: names?.[id] ?? (isNpc(id) ? id.slice(4) : `Player ${id}`) });

/** A JobId is told from the others by its first block. */
export const shortServer = (id) => (/^[0-9a-f]{8}-[0-9a-f-]{27}$/i.test(id) ? id.slice(0, 8) : id);

export const placeOf = (status) => [status.location, status.region].filter(Boolean).join(", ");

export function listOf(names, most = 4) {
  const shown = names.length > most ? [...names.slice(0, most - 1), `${names.length - most + 1} others`] : names;
  return new Intl.ListFormat("en-GB").format(shown);
}

/** A game's own data in words: `{loot: ["gem", "key"], hp: 3}` is "loot: gem, key · hp: 3". */
export function inWords(value, isInner = false) {
  if (Array.isArray(value)) return value.map((each) => inWords(each, true)).join(", ");
  if (!value || typeof value !== "object") return String(value ?? "none");
  const parts = Object.entries(value).map(([key, each]) => `${words(key)}: ${inWords(each, true)}`);
  return isInner ? `(${parts.join(", ")})` : parts.join(" · ");
}

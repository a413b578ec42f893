// Forms and their fields. No field has `maxlength`, with which a browser cuts pasted text and says nothing.

import { announcePlaced, fill, h } from "./dom.js";
import { number } from "./format.js";
import { busyWith, empty, prose } from "./widgets.js";

const TYPING_MS = 200;
const LONGEST_SEARCH = 128;

export const field = (label, input, hint) => h("label.field", h("span", label), input, hint && h("small", prose(hint)));
export const checkbox = (label, input) => h("label.checkbox", input, label);

export const options = (pairs, chosen) =>
  pairs.map(([value, text]) => h("option", { value, selected: value === chosen }, text));
export const select = (pairs, chosen, attributes = {}) => h("select", attributes, options(pairs, chosen));

/** A field that counts its characters once they come near the limit. */
export function countedField(label, input, hint, most) {
  const counter = h("small.counter", { "aria-live": "polite" });
  const count = () => {
    const length = [...input.value].length;
    counter.hidden = length < 0.8 * most;
    counter.classList.toggle("over", length > most);
    const over = length > most ? `: ${number(length - most)} too many` : "";
    counter.textContent = `${length.toLocaleString("en")} of ${number(most)} characters${over}`;
  };
  input.addEventListener("input", count);
  count();
  const element = field(label, input, hint);
  input.after(counter);
  return element;
}

/** A form that shows a refusal inside itself, and keeps what was typed. */
export function form(selector, submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    showFault(element, "");
    busyWith(element, submit).catch((error) => showFault(element, error.message));
  };
  const element = h(selector, { onsubmit }, children);
  const fault = h("p.fault", { role: "alert" });
  const buttons = element.querySelector(".buttons");
  if (buttons) buttons.prepend(fault);
  else element.append(fault);
  return element;
}

/** The service begins a refusal with a field's name. An input of that `name` gets the focus, and lends its label. */
export function showFault(element, message) {
  const input = [...element.elements].find(
    ({ name }) => name && [" ", ":"].some((next) => message.startsWith(name + next)),
  );
  for (const each of element.elements) each.ariaInvalid = each === input ? "true" : null;
  const label = input?.ariaLabel ?? input?.labels[0]?.querySelector("span")?.textContent;
  fill(element.querySelector(".fault"), prose(label ? message.replace(input.name, () => `“${label}”`) : message));
  input?.focus();
}

/**
 * Fills `results` with `await find(text)` as the reader types. A slow answer cannot overtake a newer one.
 * Enter chooses the only match.
 */
export function searchBox(label, value, results, find) {
  let timer;
  const search = async () => {
    if (!input.isConnected) return;
    const text = input.value;
    const found =
      [...text.trim()].length > LONGEST_SEARCH
        ? empty("That is too long", `Search for at most ${LONGEST_SEARCH} characters.`)
        : await find(text.trim()).catch((error) => empty("The search failed", error.message));
    if (text === input.value) announcePlaced(fill(results, found));
  };
  const oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(search, TYPING_MS);
  };
  const onkeydown = async (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    clearTimeout(timer);
    await search();
    const matches = results.querySelectorAll(":is(a.person, a.line, .note, .chip):not([aria-pressed=true])");
    if (input.value.trim() && matches.length === 1) matches[0].click();
  };
  const input = h("input", { type: "search", value, placeholder: label, "aria-label": label, oninput, onkeydown });
  return input;
}

export const noMatch = (what, text) =>
  h("small.no-match", { role: "status" }, `No ${what} matches “`, h("bdi", text), "”.");

/** A field in which the reader must type `id` before something is destroyed. `check` throws `refusal` otherwise. */
export function typedId(id, refusal) {
  const input = h("input", { required: true, autocomplete: "off" });
  const check = () => {
    if (input.value.trim() !== id.trim()) throw new Error(refusal);
    return true;
  };
  return { field: field(`Type ${id} to confirm`, input), check };
}

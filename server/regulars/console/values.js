// Editing one of a record's values. Its type is shown and kept, because a game cannot add to text.

import { edit } from "./dialogs.js";
import { h } from "./dom.js";
import { field, select } from "./forms.js";

export const TYPES = { number: "Number", string: "Text", boolean: "True or false" };
const NUMBER = /^[-+]?(\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d*)?(e[-+]?\d+)?$/i;

/** `values` are those that the record has, and `key` is the one to change, if any. */
export function setValue(save, values, key) {
  const name = h("input", { required: true, value: key, readonly: key !== undefined, placeholder: "debt" });
  const value = h("input", { value: key === undefined ? null : String(values[key]), placeholder: "120" });
  const type = select(Object.entries(TYPES), "number", { onchange: () => (isChosen = true) });
  let isChosen = false;
  const suggestType = () => {
    const wanted = key ?? name.value.trim();
    if (!isChosen) type.value = Object.hasOwn(values, wanted) ? typeof values[wanted] : likelyType(value.value);
  };
  for (const input of [name, value]) input.addEventListener("input", suggestType);
  suggestType();
  const work = () => {
    const wanted = key ?? name.value.trim();
    value.name = `set.${wanted}`; // As the service calls these in a refusal.
    name.name = `${value.name}.[key]`;
    const advice = "For anything else, change the type.";
    return save({ set: { [wanted]: asType(value.value, type.value, value.name, advice) } });
  };
  const content = [field("Name", name), field("Value", value, "Empty removes it."), field("Type", type)];
  return edit({ title: "Set a value", content, action: "Save", work });
}

function asNumber(text) {
  const plain = text.trim().replace("−", "-");
  const number = /\d/.test(plain) && NUMBER.test(plain) ? Number(plain.replaceAll(",", "")) : NaN;
  const losesDigits = !/e/i.test(plain) && Math.abs(number) > Number.MAX_SAFE_INTEGER;
  return Number.isFinite(number) && !losesDigits ? number : null;
}

const asBoolean = (text) => (/^(true|false)$/i.test(text.trim()) ? /true/i.test(text) : null);

/** A code such as "007" is text. */
export function likelyType(text) {
  if (asBoolean(text) !== null) return "boolean";
  return !text.trim() || (asNumber(text) !== null && !/^\s*0\d/.test(text)) ? "number" : "string";
}

export function asType(text, type, name, advice = "") {
  if (!text.trim()) return "";
  const value = { number: asNumber, boolean: asBoolean, string: String }[type](text);
  if (value !== null) return value;
  const wanted = type === "number" ? "a number, such as 1200 or 12.5" : "true or false";
  throw new Error(`${name} should be ${wanted}. ${advice}`.trim());
}

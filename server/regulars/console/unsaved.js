// Forms whose input must not be lost by a click elsewhere.

export const hasUnsaved = (root = document) => root.querySelector("[data-unsaved]") !== null;

/** Keeps `data-unsaved` on the form while its fields differ from what they hold now. */
export function trackChanges(form) {
  const values = () => JSON.stringify([...form.elements].map((each) => [each.value, each.checked]));
  const saved = values();
  form.addEventListener("input", () => form.toggleAttribute("data-unsaved", values() !== saved));
  return form;
}

export function forgetChanges() {
  for (const form of document.querySelectorAll("[data-unsaved]")) form.removeAttribute("data-unsaved");
}

// Modal dialogs. The browser's own <dialog> keeps the focus inside, closes on Escape and gives the focus back.

import { h } from "./dom.js";
import { button, form, iconButton } from "./widgets.js";

export function openDialog(kind, title, ...content) {
  const dialog = h(
    `dialog.${kind}`,
    { "aria-label": title, onclose: () => dialog.remove() },
    h(
      "header",
      h("h2", title),
      iconButton("Close", "close", () => dialog.close()),
    ),
    h("div.body", content),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/** Asks before doing `work`. Gives its result, or `null` if the reader backs out. */
export function confirm({ title, content, action, kind = "primary", work }) {
  return new Promise((resolve) => {
    let outcome = null;
    const submit = async () => {
      try {
        await (outcome = work());
        dialog.close();
      } catch (error) {
        outcome = null;
        throw error;
      }
    };
    const cancel = button("Cancel", () => dialog.close());
    const buttons = h("div.buttons", cancel, h(`button.button.${kind}`, action));
    const dialog = openDialog("modal", title, form("form.stack", submit, content, buttons));
    // Work that has been sent goes on when its dialog is closed, and the caller must still hear of it.
    dialog.addEventListener("close", () => resolve(outcome));
    (dialog.querySelector("textarea, input") ?? cancel).focus();
  });
}

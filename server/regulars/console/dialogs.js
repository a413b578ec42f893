// Modal dialogs. The browser's own <dialog> keeps the focus inside, closes on Escape and gives the focus back.

import { h } from "./dom.js";
import { form, showFault } from "./forms.js";
import { updateAll } from "./live.js";
import { forgetChanges, hasUnsaved, trackChanges } from "./unsaved.js";
import { button, iconButton } from "./widgets.js";

export function openDialog(kind, title, ...content) {
  const dialog = h(
    `dialog.${kind}`,
    { "aria-label": title, onclose: () => dialog.remove() },
    h(
      "header",
      h("h2", title),
      // As Escape does, so that a form can keep what was typed.
      iconButton(
        "Close",
        "close",
        () => dialog.dispatchEvent(new Event("cancel", { cancelable: true })) && dialog.close(),
      ),
    ),
    h("div.body", content),
    h("div.toast", { role: "status" }),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/** Asks before doing `work`. Gives its result, or `null` if the reader backs out. */
export function confirm({ title, content, action, kind = "primary", work, back = "Cancel" }) {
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
    const cancel = button(back, () => dialog.close());
    const buttons = h("div.buttons", cancel, h(`button.button.${kind}`, action));
    const fields = trackChanges(form("form.stack", submit, content, buttons));
    const dialog = openDialog("modal", title, fields);
    dialog.addEventListener("cancel", (event) => {
      if (!event.cancelable || !hasUnsaved(dialog) || !dialog.querySelector("textarea, input")) return;
      event.preventDefault();
      showFault(fields, "This is not saved yet. Press Cancel to throw it away.");
    });
    // Work that has been sent goes on when its dialog is closed, and the caller must still hear of it.
    dialog.addEventListener("close", () => resolve(outcome));
    (dialog.querySelector("textarea, input") ?? cancel).focus();
  });
}

/** Asks as `confirm` does, and then shows what changed. */
export async function edit(question) {
  const outcome = await confirm(question);
  if (outcome) await updateAll();
  return outcome;
}

export const askToRemove = (title, content, work) => edit({ title, content, action: "Remove", kind: "danger", work });

/** Whether the page may be left: nothing on it is unsaved, or the reader gives that up. */
export async function mayLeave() {
  if (!hasUnsaved()) return true;
  const content = h("p", "What you changed here has not been saved.");
  const work = async () => {
    forgetChanges();
    return true;
  };
  return confirm({
    title: "Leave without saving?",
    content,
    action: "Leave",
    back: "Keep editing",
    kind: "danger",
    work,
  });
}

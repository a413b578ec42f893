import { Refusal, signIn } from "./api.js";
import { h } from "./dom.js";
import { field, form } from "./widgets.js";

const ADVICE = {
  401: "That key is unknown or revoked.",
  403: "That is a game key. The console needs the admin key.",
};

export function signInPage(why, done) {
  const input = h("input", { type: "password", required: true, autocomplete: "off" });
  const submit = async () => {
    try {
      await signIn(keyIn(input.value));
    } catch (error) {
      input.select();
      throw new Refusal(ADVICE[error.status] ?? error.message, error.status);
    }
    await done();
  };
  const card = form(
    "form.card.stack",
    submit,
    h("img", { src: "console/mark.svg", alt: "", width: 44, height: 44 }),
    h("div", h("h1", "Regulars"), h("p.muted", "Look inside your NPCs' heads.")),
    field("Admin key", input, "It is kept in this tab only, until you close it or sign out."),
    h("button.button.primary", "Open the console"),
  );
  card.querySelector(".fault").textContent = why;
  return h("main.signin", card);
}

/** People paste a key with the quotes, the header or the line of .env that it stood in. */
function keyIn(pasted) {
  return pasted
    .trim()
    .replace(/^(REGULARS_\w+\s*=|(Authorization:\s*)?Bearer\s)\s*/i, "")
    .replace(/^(["'])(.*)\1$/, "$2");
}

import { Refusal, signIn } from "./api.js";
import { h } from "./dom.js";
import { field, form } from "./forms.js";
import { prose } from "./widgets.js";

const ADVICE = {
  401: "That key is unknown or revoked. Check that it comes from this service's `keys.txt`.",
  403: "That is a game key. The console needs the admin key, `REGULARS_ADMIN_KEY`.",
};

const USUAL_PLACES = {
  Windows: "%LOCALAPPDATA%\\regulars\\keys.txt",
  macOS: "~/Library/Application Support/regulars/keys.txt",
  Linux: "~/.local/share/regulars/keys.txt",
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
  card.append(whereTheKeyIs());
  return h("main.signin", card);
}

function whereTheKeyIs() {
  const advice =
    "It is `REGULARS_ADMIN_KEY` in the file `keys.txt`, unless you set it yourself. `regulars serve` prints that " +
    "file's path when it starts. It is usually:";
  const places = Object.entries(USUAL_PLACES).map(([system, file]) => [h("dt", system), h("dd", h("code", file))]);
  return h("section.key-help", h("h3", "Where is the key?"), h("p", prose(advice)), h("dl", places));
}

/** People paste a key with the quotes, the header or the line that it stood in, or paste all of keys.txt. */
function keyIn(pasted) {
  return (pasted.match(/REGULARS_ADMIN_KEY\s*=\s*(\S+)/)?.[1] ?? pasted)
    .trim()
    .replace(/^(REGULARS_\w+\s*=|(Authorization:\s*)?Bearer\s)\s*/i, "")
    .replace(/^(["'])(.*)\1$/, "$2");
}

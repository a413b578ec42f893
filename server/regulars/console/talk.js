// Talking to an NPC as a test player, through the routes that a game uses.

import { get, path, requireNpc, send } from "./api.js";
import { USUAL_SIZE, contextCard } from "./ask.js";
import { erase } from "./erase.js";
import { fill, h } from "./dom.js";
import { namer, words } from "./format.js";
import { checkbox, form, showFault } from "./forms.js";
import { OFTEN_MS, live, showOutage, updateNow } from "./live.js";
import { chosenTalk, ratingField } from "./rating.js";
import { keepReadingPosition } from "./scrolling.js";
import { transcript } from "./transcript.js";
import { button, empty, link, prose } from "./widgets.js";

const SERVER = "console";
// No real player has a negative UserId, and Studio's test players count down from -1.
export const TESTER = { id: "-1000", name: "Tester" };

export async function talkView(route, npc) {
  const [log, context] = [h("div.log"), h("div.told")];
  const text = h("input", {
    name: "In line: text", // As the service calls it in a refusal.
    required: true,
    autocomplete: "off",
    "aria-label": "Your line",
    placeholder: `Say something to ${npc.name}`,
  });
  const whisper = h("input", { type: "checkbox" });
  const status = h("p.status", { role: "status" });
  let asked = null;
  let turn = Promise.resolve(); // Lines that are typed while the NPC thinks wait for their turn.
  const waiting = h("ul.rows.waiting");

  const update = () => Promise.all([updateNow(log), updateNow(context)]).catch(showOutage);
  const reply = async (cue) => {
    fill(status, `${npc.name} is thinking…`);
    const body = { server_id: SERVER, talk: chosenTalk(), ...cue };
    const answer = await send("POST", path`npcs/${npc.id}/reply`, { body }).finally(() => fill(status));
    asked = cue.line?.text;
    if (answer.concern) fill(status, `Taken as a concern. The player is shown: ${answer.text}`);
    else if (answer.skipped) fill(status, whySilent(npc, answer));
    await update();
  };
  const deliver = async (line, row) => {
    try {
      await reply({ line });
      row.remove();
    } catch (error) {
      showFault(composer, error.message);
      // It keeps its id, so a line that did arrive is not said twice.
      const again = button("Send again", () => enqueue(line, row));
      fill(
        row,
        h("span.said", line.text),
        again,
        button("Discard", () => row.remove()),
      );
    }
  };
  const enqueue = (line, row) => {
    showFault(composer, "");
    fill(row, h("span.said", line.text), h("small", "sending…"));
    turn = turn.then(() => deliver(line, row));
  };
  const say = () => {
    const line = { id: `console-${Date.now()}`, who: TESTER, to: `npc:${npc.id}`, text: text.value };
    enqueue({ ...line, private_to: whisper.checked ? TESTER.id : null }, waiting.appendChild(h("li")));
    text.value = "";
  };
  const move = (event) => async () => {
    await requireNpc(npc.id);
    const events = [{ type: event, who: TESTER, ...(event !== "quit" && { npc_id: npc.id }) }];
    await send("POST", "events", { body: { server_id: SERVER, events } });
    asked = null;
    fill(status);
    await update();
    if (event === "enter") await reply({ greet: { id: `console-greet-${Date.now()}`, who: TESTER } });
  };
  const tools = h("div.tools");
  const drawLog = (page) => {
    const isThere = page.present.includes(TESTER.id);
    fill(
      tools,
      page.entries.length > 0 && button("Erase Tester", () => erase(TESTER, route), { symbol: "trash", kind: "risky" }),
      page.entries.length > 0 && button("Quit the game", move("quit"), { symbol: "close" }),
      // Last, so that it stays under the pointer when the others appear.
      isThere
        ? button("Walk away", move("leave"), { symbol: "left" })
        : button("Walk up", move("enter"), { symbol: "joined" }),
    );
    if (page.entries.length) return transcript(route, npc, page, namer(page.names));
    return empty("Say hello", `Tell ${npc.name} about yourself, walk away, and come back to see what is remembered.`);
  };
  const preview = () =>
    send("POST", path`admin/npcs/${npc.id}/preview`, {
      body: { server_id: SERVER, query: asked, max_chars: USUAL_SIZE, talk: chosenTalk() },
    });
  const submit = h("button.button.primary", "Say");
  const composer = form("form.composer", say, status, waiting, text, checkbox("Whisper", whisper), submit);
  keepReadingPosition(log);
  await Promise.all([
    live(log, OFTEN_MS, () => get(path`admin/console/npcs/${npc.id}/timeline`, { server_id: SERVER }), drawLog),
    live(
      context,
      OFTEN_MS,
      async () => (await preview()).text,
      (told) => contextCard(`What ${npc.name} is told`, told, USUAL_SIZE),
    ),
  ]);
  const about = h(
    "small",
    `As ${TESTER.name}, UserId ${TESTER.id}. It is remembered like any talk, and a voice may cost money.`,
  );
  return h(
    "div.talk.fitted",
    h(
      "section.card.history",
      h("header.heading", h("div", h("h2", `Talk to ${npc.name}`), about), tools),
      log,
      composer,
    ),
    h("div.stack", h("div.card", ratingField(update)), context),
  );
}

function whySilent(npc, { skipped, detail }) {
  if (skipped !== "no_voice") return prose(`${npc.name} gave no answer. ${detail ?? `The reason: ${words(skipped)}.`}`);
  const settings = link("a.link", { npc: npc.id, view: "settings" }, {}, "Choose a voice");
  return [`${npc.name} remembers this, but has no voice here: Roblox's model speaks only in a game. `, settings, "."];
}

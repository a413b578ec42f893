// What a new user does first: look at the demo, send an event, connect a game.

import { openDemo, send } from "./api.js";
import { h } from "./dom.js";
import { go } from "./route.js";
import { TESTER } from "./talk.js";
import { button, prose, toast } from "./widgets.js";

export const DEMO_GAME = "regulars-demo";

const SAMPLE = {
  server_id: "sample",
  events: [{ npc_id: "goldie", type: "chat", who: TESTER, text: "hi! my dog is called Rocky" }],
};

export const demoButton = (game, kind = "plain") =>
  game.id === "default" && button("Open the demo", openDemo, { kind, symbol: "play" });

export function firstSteps(game) {
  const step = (title, text, ...rest) =>
    h("li", h("div.stack", h("div", h("h3", title), h("p.muted", prose(text))), rest));
  return h(
    "ol.steps",
    game.id === "default" &&
      step(
        "Look around the demo",
        "Goldie the fishmonger knows a party of three, and keeps a secret. It is a game apart from yours.",
        h("div.marks", demoButton(game, "primary")),
      ),
    step(
      "Send a first event",
      "An NPC comes to exist at its first event, or with “Create an NPC”. This event makes a sample, `goldie`.",
      h("pre.inset", JSON.stringify(SAMPLE.events[0])),
      h("div.marks", button("Send this event", sendSample, { symbol: "joined" })),
      h("details", h("summary", "Or send it from a terminal"), h("div.stack", Object.entries(commands()).map(command))),
    ),
    step(
      "Connect your game",
      "`docs/howto/first-npc.md` has each step in Studio. You will need the game key, which is `REGULARS_GAME_KEY` " +
        "in `keys.txt`.",
    ),
  );
}

async function sendSample() {
  await send("POST", "events", { body: SAMPLE });
  go({ npc: SAMPLE.events[0].npc_id, view: "timeline", server: SAMPLE.server_id });
}

function commands() {
  const [url, body] = [new URL("v1/events", location.href), JSON.stringify(SAMPLE)];
  return {
    PowerShell: `Invoke-RestMethod ${url} -Method Post -Headers @{Authorization='Bearer YOUR_GAME_KEY'} -ContentType application/json -Body '${body}'`,
    "macOS and Linux": `curl ${url} -H 'Authorization: Bearer YOUR_GAME_KEY' -H 'Content-Type: application/json' -d '${body}'`,
  };
}

function command([shell, text]) {
  const code = h("pre.inset", text);
  const copy = async () => {
    // Browsers keep the clipboard from a page that is on neither HTTPS nor this computer.
    if (navigator.clipboard) await navigator.clipboard.writeText(text);
    else getSelection().selectAllChildren(code);
    toast(`${navigator.clipboard ? "Copied" : "Selected, for you to copy"}. Put your game key in it.`);
  };
  return h("div.command", h("div.row", h("small", shell), button("Copy", copy, { "data-key": `copy ${shell}` })), code);
}

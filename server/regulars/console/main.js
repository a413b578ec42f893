import { get, hasKey, session } from "./api.js";
import { closeDialogs } from "./dialogs.js";
import { fill, h, keepingFocus } from "./dom.js";
import { onKey } from "./keyboard.js";
import { npcPage } from "./npc.js";
import { overviewPage } from "./overview.js";
import { currentRoute, refresh } from "./route.js";
import { markCurrentNpc, sidebar } from "./sidebar.js";
import { signInPage } from "./signin.js";
import { applyTheme } from "./theme.js";
import { button, empty } from "./widgets.js";

const app = document.getElementById("app");
let shell = null;
let latest = 0;

async function show() {
  const turn = ++latest;
  if (!hasKey()) return;
  app.classList.add("loading");
  const route = currentRoute();
  let page;
  try {
    shell ??= await buildShell();
    page = await (route.npc ? npcPage(route) : overviewPage(route, shell.game));
  } catch (error) {
    if (error.status === undefined) reportError(error);
    page = h("div.failure", { role: "alert" }, empty("This page could not be loaded", error.message), retry());
  }
  if (turn === latest) place(page);
}

const retry = () => button("Try again", refresh);

async function buildShell() {
  const game = await get("admin/game");
  const main = h("main", { tabindex: -1 });
  const skip = button("Skip to the page", () => main.focus(), { kind: "skip" });
  const offline = h("p.offline-notice", { role: "alert" }, "Regulars is not answering. This page may be out of date.");
  fill(app, h("div.shell", skip, await sidebar(game), main, offline));
  return { game, main };
}

function place(page) {
  app.classList.remove("loading");
  document.body.classList.remove("offline");
  closeDialogs();
  const main = shell?.main ?? app;
  const listScroll = main.querySelector(".picker")?.scrollTop ?? 0;
  const wasInPage = main.contains(document.activeElement);
  keepingFocus(() => fill(main, page));
  if (wasInPage && document.activeElement === document.body) main.focus();
  main.querySelector(".picker")?.scrollTo(0, listScroll);
  for (const part of main.querySelectorAll("[data-placed]")) part.dispatchEvent(new Event("placed"));
  document.title = [main.querySelector("h1")?.textContent, "Regulars"].filter(Boolean).join(" · ");
  markCurrentNpc();
}

function askForKey(why) {
  latest++;
  shell = null;
  closeDialogs();
  app.classList.remove("loading");
  document.title = "Regulars";
  fill(app, signInPage(why, show)).querySelector("input").focus();
}

applyTheme();
session.addEventListener("ended", (event) => askForKey(event.detail));
window.addEventListener("hashchange", show);
document.addEventListener("keydown", onKey);
if (hasKey()) show();
else askForKey("");

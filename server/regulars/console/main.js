import { get, hasKey, leaveDemo, session } from "./api.js";
import { closeDialogs, mayLeave } from "./dialogs.js";
import { announcePlaced, fill, h, keepingFocus } from "./dom.js";
import { onKey } from "./keyboard.js";
import { notices, showOutage, showPause } from "./live.js";
import { concernsPage } from "./moderation.js";
import { openNote } from "./note.js";
import { npcPage } from "./npc.js";
import { overviewPage } from "./overview.js";
import { currentRoute, refresh, remember } from "./route.js";
import { reveal } from "./scrolling.js";
import { sidebar, updateSidebar } from "./sidebar.js";
import { signInPage } from "./signin.js";
import { applyTheme } from "./theme.js";
import { hasUnsaved } from "./unsaved.js";
import { DEMO_GAME } from "./welcome.js";
import { button, dropStrayClick, empty } from "./widgets.js";
import { worldPage } from "./world.js";

const GAME_PAGES = new Map([
  ["concerns", concernsPage],
  ["world", worldPage],
]);

const app = document.getElementById("app");
let shell = null;
let latest = 0;
let placedAt = null;

async function navigate({ oldURL }) {
  if (await mayLeave()) await show();
  else if (oldURL) history.pushState(null, "", oldURL);
}

async function show() {
  const turn = ++latest;
  if (!hasKey()) return;
  app.classList.add("loading");
  const [{ note, ...route }, address] = [currentRoute(), location.hash];
  let page;
  try {
    shell ??= await buildShell();
    page = await (route.npc ? npcPage(route) : (GAME_PAGES.get(route.view) ?? overviewPage)(route, shell.game));
  } catch (error) {
    if (error.status === undefined) reportError(error);
    page = h("div.failure", { role: "alert" }, empty("This page could not be loaded", error.message), retry());
  }
  if (turn !== latest) return;
  if (location.hash === address && route.npc) remember(route);
  place(page);
  if (note && route.npc) openNote({ id: route.npc, name: route.npc }, note);
}

const retry = () => button("Try again", refresh);

async function buildShell() {
  const game = await get("admin/game");
  const main = h("main", { tabindex: -1 });
  const skip = button("Skip to the page", () => main.focus(), { kind: "skip" });
  fill(app, h("div.shell", skip, await sidebar(game), game.id === DEMO_GAME && demoBanner(), main, notices()));
  return { game, main };
}

function demoBanner() {
  const leave = async () => (await mayLeave()) && leaveDemo();
  return h("p.demo-banner", "This is the demo. Nothing here touches your game.", button("Go to your game", leave));
}

function place(page) {
  app.classList.remove("loading");
  showOutage(null);
  closeDialogs();
  const main = shell?.main ?? app;
  // A list keeps its place from page to page, and the other panes when the same page is drawn again.
  const panes = location.hash === placedAt ? ".picker, .fitted > *" : ".picker";
  const scrolled = [...main.querySelectorAll(panes)].map((pane) => pane.scrollTop);
  const isAnotherScreen = screenOf(placedAt) !== screenOf(location.hash);
  placedAt = location.hash;
  const wasInPage = main.contains(document.activeElement);
  keepingFocus(() => fill(main, page));
  if (wasInPage && document.activeElement === document.body) main.focus();
  main.querySelectorAll(panes).forEach((pane, index) => pane.scrollTo(0, scrolled[index] ?? 0));
  for (const chosen of main.querySelectorAll(".picker > [aria-current]")) reveal(chosen);
  if (isAnotherScreen) for (const pane of [window, main]) pane.scrollTo(0, 0);
  announcePlaced(main);
  showPause();
  document.title = [main.querySelector("h1")?.textContent, "Regulars"].filter(Boolean).join(" · ");
  updateSidebar();
}

const screenOf = (hash) =>
  String(["npc", "view", "player"].map((part) => new URLSearchParams(hash?.slice(1)).get(part)));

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
session.addEventListener("switched", (event) => {
  shell = null;
  remember(event.detail);
  show();
});
window.addEventListener("hashchange", navigate);
window.addEventListener("beforeunload", (event) => hasUnsaved() && event.preventDefault());
document.addEventListener("selectionchange", showPause);
document.addEventListener("click", dropStrayClick, { capture: true });
document.addEventListener("keydown", onKey);
if (hasKey()) show();
else askForKey("");

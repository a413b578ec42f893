// Light or dark: the system's choice, until the reader picks the other.

const STORED_THEME = "regulars.theme";

export function applyTheme() {
  document.documentElement.style.colorScheme = localStorage.getItem(STORED_THEME) ?? "";
}

export function switchTheme() {
  if (localStorage.getItem(STORED_THEME)) localStorage.removeItem(STORED_THEME);
  else localStorage.setItem(STORED_THEME, matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark");
  applyTheme();
}

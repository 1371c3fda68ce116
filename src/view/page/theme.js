// Light or dark: the system's choice, until the user makes one.

import { element } from "./dom.js";

const STORED_AS = "bodyc-theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

export function isDark() {
  const { theme } = document.documentElement.dataset;
  return theme ? theme === "dark" : systemIsDark.matches;
}

/** @param {() => void} onchange */
export function offerThemes(onchange) {
  const button = element("theme");
  /** @param {string} theme Empty for the system's. */
  const apply = (theme) => {
    document.documentElement.dataset.theme = theme;
    button.textContent = isDark() ? "Light theme" : "Dark theme";
    onchange();
  };
  button.onclick = () => {
    // Going back to what the system has means following it again.
    const theme = isDark() !== systemIsDark.matches ? "" : isDark() ? "light" : "dark";
    apply(theme);
    storage()?.setItem(STORED_AS, theme);
  };
  systemIsDark.onchange = () => apply(document.documentElement.dataset.theme ?? "");
  apply(storage()?.getItem(STORED_AS) ?? "");
}

/** A browser that blocks site data throws at the very mention. */
function storage() {
  try {
    return localStorage;
  } catch {
    return null;
  }
}

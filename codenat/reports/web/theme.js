// The page follows the system's theme until the button is pressed, and then remembers the choice.
// This runs before the body is read, so that a large page never shows in the other theme first.
{
  const [key, system] = ["codenat-theme", matchMedia("(prefers-color-scheme: dark)")];
  const root = document.documentElement;
  const isDark = () => (root.className ? root.className === "dark" : system.matches);
  try {
    root.className = localStorage.getItem(key) ?? "";
  } catch {
    // A sandboxed page has no storage.
  }
  addEventListener("DOMContentLoaded", () => {
    const button = document.getElementById("theme");
    const label = () => (button.textContent = isDark() ? "Light theme" : "Dark theme");
    button.onclick = () => {
      root.className = isDark() ? "light" : "dark";
      label();
      try {
        localStorage.setItem(key, root.className);
      } catch {
        // The choice then lasts for this visit.
      }
    };
    system.onchange = label;
    button.hidden = false;
    label();
  });
}

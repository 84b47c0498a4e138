// The page follows the system's theme until this button is pressed.
{
  const button = document.getElementById("theme");
  let isDark = matchMedia("(prefers-color-scheme: dark)").matches;
  const label = () => (button.textContent = isDark ? "Light theme" : "Dark theme");
  button.onclick = () => {
    isDark = !isDark;
    document.documentElement.className = isDark ? "dark" : "light";
    label();
  };
  button.hidden = false;
  label();
}

// Finds a file by its name, including those too small for the map and those left out.
class FileSearch {
  static MOST = 20;

  constructor(index) {
    Object.assign(this, { input: byId("file-name"), list: document.querySelector("#files ul") });
    this.files = [...index.files, ...index.skipped].map((file) => {
      const lower = file.path.toLowerCase();
      return { ...file, lower, name: lower.slice(lower.lastIndexOf("/") + 1) };
    });
    this.input.oninput = () => this.find();
    byId("files").onkeydown = (event) => this.press(event);
    addEventListener("keydown", (event) => {
      if (event.key !== "/" || !isPlain(event) || event.target.matches("input") || byId("source").open) return;
      event.preventDefault();
      this.input.focus();
      this.input.select();
    });
    byId("files").hidden = !this.files.length;
    this.find();
  }

  // The query is words of the path, and perhaps a line, as in `parse.py:16`.
  find() {
    const [, query, line] = this.input.value.trim().toLowerCase().match(/^(.*?)(?::(\d*)(?::\d*)?)?$/s);
    const words = query.split(/\s+/).filter(Boolean);
    const found = words.length ? this.files.filter(({ lower }) => words.every((word) => lower.includes(word))) : [];
    const last = words.at(-1);
    const closeness = ({ lower, name }) =>
      4 * (lower === query) + (name === last) + name.startsWith(last) + name.includes(last);
    found.sort((a, b) => closeness(b) - closeness(a) || a.path.length - b.path.length);
    const shown = found.slice(0, FileSearch.MOST);
    const some = shown.length < found.length ? `The closest ${shown.length} of ` : "";
    byId("file-count").textContent = words.length ? some + counted(found.length, "file") : "";
    this.list.replaceChildren(...shown.map(({ path, encoded, reason }) => encoded
      ? element("li", {}, element("a", { href: Address.link({ file: encoded, line }) }, path))
      : element("li", {}, path, element("span", { className: "note" }, ` (left out: ${reason})`))));
  }

  press(event) {
    const stops = [this.input, ...this.list.querySelectorAll("a")];
    const at = stops.indexOf(event.target);
    const action = {
      ArrowDown: () => stops[at + 1]?.focus(),
      ArrowUp: () => stops[at - 1]?.focus(),
      Enter: at === 0 && (() => stops[1]?.click()),
      Escape: () => {
        this.input.value = "";
        this.input.focus();
        this.find();
      },
    }[event.key];
    if (!action || event.isComposing) return;
    event.preventDefault();
    action();
  }
}

// Finds text in the open file. The browser's own search would see only the lines that are drawn.
class TextSearch {
  starts = []; // Of the matches, as offsets into the view's text.
  ends = [];
  active = -1;

  constructor(source) {
    Object.assign(this, { source, input: byId("text") });
    this.input.oninput = () => {
      const from = this.#cursor();
      this.#find();
      source.redraw();
      this.#visit(bisect(this.starts, from));
    };
    this.input.onkeydown = (event) => {
      if (event.key === "Enter" && !event.isComposing) this.step(event.shiftKey ? -1 : 1);
    };
    byId("next-match").onclick = () => this.step(1);
    byId("previous-match").onclick = () => this.step(-1);
  }

  clear() {
    this.input.value = "";
    this.#find();
  }

  focus() {
    this.input.focus();
    this.input.select();
  }

  step(way) {
    const next = bisect(this.starts, this.#cursor());
    this.#visit(way < 0 ? next - 1 : next + this.#isAtMatch());
  }

  #isAtMatch = () => this.active >= 0 && this.source.view.lineAt(this.starts[this.active]) === this.source.line;
  #cursor = () => (this.#isAtMatch() ? this.starts[this.active] : this.source.view.lineStart[this.source.line - 1]);

  #find() {
    const { value } = this.input;
    Object.assign(this, { starts: [], ends: [], active: -1 });
    byId("match-count").textContent = value && "No match";
    if (!value) return;
    const pattern = new RegExp(value.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "giu");
    for (const match of this.source.view.data.text.matchAll(pattern)) {
      this.starts.push(match.index);
      this.ends.push(match.index + match[0].length);
    }
  }

  #visit(match) {
    const { source, starts: { length } } = this;
    if (!length) return;
    this.active = (match + length) % length;
    byId("match-count").textContent = `${grouped(this.active + 1)} of ${grouped(length)}`;
    for (const mark of source.code.querySelectorAll("mark.active")) mark.className = "";
    const row = source.choose(source.view.lineAt(this.starts[this.active]));
    const marks = Array.from(row.querySelectorAll("mark")).filter((each) => each.match === this.active);
    for (const mark of marks) mark.className = "active";
    marks[0].scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  // Marks the matches in a row whose text begins at an offset. One may span several tokens.
  mark(row, offset) {
    if (!this.starts.length) return;
    for (const node of Array.from(row.childNodes).flatMap((each) => each.firstChild ?? each)) {
      const [text, pieces] = [node.data ?? "", []];
      let at = 0;
      for (let match = bisect(this.ends, offset + 1); text && this.starts[match] < offset + text.length; match++) {
        const start = Math.max(this.starts[match] - offset, 0);
        pieces.push(text.slice(at, start));
        at = this.ends[match] - offset;
        pieces.push(element("mark", { match, className: match === this.active ? "active" : "" }, text.slice(start, at)));
      }
      if (pieces.length) {
        for (const piece of [...pieces, text.slice(at)]) node.before(piece);
        node.remove();
      }
      offset += text.length;
    }
  }
}

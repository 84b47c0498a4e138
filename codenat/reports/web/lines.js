// The table of lines, which can be sorted and filtered.
class LineTable {
  static PAGE = 50;

  // `remember` is told the filter and the sort, as an address has them.
  constructor(index, remember) {
    Object.assign(this, { index, lines: index.lines, folder: "", body: document.querySelector("#lines tbody") });
    this.headings = Array.from(document.querySelectorAll("#lines th button"));
    for (const button of this.headings) {
      button.onclick = () => {
        const sort = (this.sort || index.sort) === button.value ? `-${button.value}` : button.value;
        this.show(this.folder, this.words, sort);
        remember({ sort });
      };
    }
    byId("filter").oninput = ({ target }) => {
      this.show(this.folder, target.value, this.sort);
      remember({ filter: Address.encode(target.value.toWellFormed()) });
    };
    byId("more").onclick = () => this.extend();
  }

  path = (row) => this.index.files[this.lines.file[row]].path;
  place = (row) => this.lines.named[row] ?? `${this.path(row)}:${this.lines.line[row]}`;

  // `sort` is a column's name, with a dash for the other way than its usual one.
  show(folder, words, sort) {
    if (folder === this.folder && words === this.words && sort === this.sort) return;
    if (sort !== this.sort) this.reorder(sort);
    if (byId("filter").value !== words) byId("filter").value = words;
    Object.assign(this, { folder, words, sort });
    this.filter();
  }

  reorder(sort) {
    const named = this.headings.find((each) => each.value === sort.replace(/^-/, ""));
    const button = named ?? this.headings.find((each) => each.value === this.index.sort);
    const isRising = (button.value === "place") !== Boolean(named && sort.startsWith("-"));
    const way = isRising ? "ascending" : "descending";
    for (const each of this.headings) each.parentNode.ariaSort = each === button ? way : null;
    const figures = this.lines[button.value] ?? this.lines.line;
    const byPath = (a, b) => (this.path(a) > this.path(b)) - (this.path(a) < this.path(b));
    const rising = (a, b) => (button.value === "place" && byPath(a, b)) || figures[a] - figures[b];
    this.order = Array.from(this.lines.line.keys());
    if (named) this.order.sort(isRising ? rising : (a, b) => rising(b, a));
  }

  // Whether a word of a text begins with a term, as `test` does in `tests/` and `CartTest`, but not in `latest`.
  static #hasWord(text, term) {
    const starts = text.matchAll(/(?<!\p{L})\p{L}|(?<=\p{Ll})\p{Lu}|\p{Lu}(?=\p{Ll})|\P{L}/gu);
    return Array.from(starts).some(({ index }) => text.slice(index, index + term.length).toLowerCase() === term);
  }

  filter() {
    const { folder } = this;
    const terms = this.words.toLowerCase().split(/\s+/).filter(Boolean);
    const fits = (text, lower = text.toLowerCase()) => (term) => /^-\w/.test(term)
      ? !(lower.includes(term.slice(1)) && LineTable.#hasWord(text, term.slice(1)))
      : lower.includes(term);
    this.kept = this.order.filter((row) => this.path(row).startsWith(folder) && (!terms.length ||
      terms.every(fits(`${this.place(row)} ${this.lines.text[row]}`))));
    const some = this.kept.length < this.order.length ? `${grouped(this.kept.length)} of these ` : "";
    byId("count").textContent = some + counted(this.order.length, "line") + (folder && `, in ${folder}`);
    this.body.replaceChildren();
    this.extend();
  }

  extend() {
    const shown = this.body.children.length;
    this.body.append(...this.kept.slice(shown, shown + LineTable.PAGE).map((row) => this.row(row)));
    byId("more").hidden = this.body.children.length === this.kept.length;
    if (shown) this.body.children[shown].querySelector("a").focus();
  }

  row(row) {
    const { file, line, text, reasons, risk, entropy, z, suspicion } = this.lines;
    const code = element("code", {}, element("span", { className: "s0" }, text[row]));
    View.of(file[row], this.index.shades)?.then((view) =>
      code.replaceWith(view.draw(line[row], element("code", {}), true)));
    const href = Address.link({ file: this.index.files[file[row]].encoded, line: line[row] });
    const link = element("a", { href }, this.place(row));
    const figures = [percent(risk[row]), entropy[row].toFixed(1), signed(z[row]), signed(suspicion[row])];
    return element("tr", {},
      element("td", {}, link, code, element("p", { className: "note" }, ...withCode(reasons[row] ?? ""))),
      ...figures.map((each) => element("td", {}, each)));
  }
}

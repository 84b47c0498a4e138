// One file's source, each token shaded by its bits, and the dialog that shows it.
class View {
  static #unpacked = new Map();

  // Resolves to null if the page does not hold the file.
  static of(file, shades) {
    if (!View.#unpacked.has(file)) {
      const block = byId(`view-${file}`);
      View.#unpacked.set(file, block && unpack(block).then((data) => new View(data, shades)));
    }
    return View.#unpacked.get(file);
  }

  constructor(data, shades) {
    Object.assign(this, { data, shades, start: [], end: [], firstExpected: [0], rowOf: new Map() });
    let at = 0;
    // The data counts characters, and strings count UTF-16 units.
    const advance = (characters) => {
      while (characters--) at += data.text.codePointAt(at) > 0xffff ? 2 : 1;
      return at;
    };
    data.gap.forEach((gap, token) => {
      this.start.push(advance(gap));
      this.end.push(advance(data.size[token]));
      this.firstExpected.push(this.firstExpected[token] + data.expectations[token]);
    });
    let line = 0;
    data.numbers.forEach((step, row) => this.rowOf.set((line += step), row));
    this.lineStart = [0, ...Array.from(data.text.matchAll(/\n(?!$)/g), (each) => each.index + 1)];
  }

  bits = (token) => (this.data.forward[token] + this.data.backward[token]) / 20;
  lineOf = (token) => bisect(this.lineStart, this.start[token] + 1);
  column = (token) => this.start[token] - this.lineStart[this.lineOf(token) - 1];

  // Returns the token on a line that is nearest to a column, which counts characters.
  tokenAt(line, column = 1) {
    const first = this.lineStart[line - 1];
    const before = Array.from(this.data.text.slice(first, first + 2 * column)).slice(0, column - 1);
    return Math.min(bisect(this.end, first + before.join("").length + 1), this.end.length - 1);
  }

  draw(line, parent, isTrimmed = false) {
    const { text } = this.data;
    let at = this.lineStart[line - 1];
    const stop = text.indexOf("\n", at) < 0 ? text.length : text.indexOf("\n", at);
    if (isTrimmed) at = stop - text.slice(at, stop).trimStart().length;
    for (let token = bisect(this.end, at + 1); this.start[token] < stop; token++) {
      const [start, end] = [Math.max(this.start[token], at), Math.min(this.end[token], stop)];
      const className = shadeOf(this.bits(token), this.shades);
      const span = element("span", { className, token }, text.slice(start, end));
      parent.append(text.slice(at, start), span);
      at = end;
    }
    parent.append(text.slice(at, stop));
    return parent;
  }

  expected(token) {
    const { words, word, percent } = this.data;
    const first = this.firstExpected[token];
    const listed = word.slice(first, this.firstExpected[token + 1]);
    return listed.map((each, n) => [words[each], percent[first + n]]);
  }
}

class SourceDialog {
  static ROWS = 100; // Lines are drawn in blocks of this many, as they come into sight.

  constructor(index) {
    Object.assign(this, { index, dialog: byId("source"), code: byId("code"), tip: byId("tip") });
    this.watcher = new IntersectionObserver(
      (entries) => entries.forEach((each) => each.isIntersecting && this.fill(each.target)),
      { root: this.code, rootMargin: "600px" },
    );
    this.code.onmousemove = ({ target }) => this.explain(target);
    this.code.onmouseleave = this.code.onwheel = () => this.explain(null);
    this.code.onclick = ({ target }) => "token" in target && this.select(target.token);
    this.dialog.onmousedown = ({ target, offsetX: x, offsetY: y }) => {
      const isOutside = x < 0 || y < 0 || x > target.clientWidth || y > target.clientHeight;
      if (target === this.dialog && isOutside) this.dialog.close();
    };
    this.code.onkeydown = (event) => this.press(event);
  }

  async open(file, line) {
    const view = (this.view = await View.of(file, this.index.shades));
    const own = this.index.findings.filter((each) => each.file === file);
    this.findings = new Map(own.map((each) => [each.line, each]));
    byId("source-name").textContent = this.index.files[file].path;
    byId("absent").hidden = Boolean(view);
    this.code.hidden = byId("keys").hidden = !view;
    this.explain(null);
    this.watcher.disconnect();
    this.code.replaceChildren();
    if (!this.dialog.open) this.dialog.showModal();
    if (!view) return;
    for (let first = 1; first <= view.lineStart.length; first += SourceDialog.ROWS) {
      const rows = Math.min(SourceDialog.ROWS, view.lineStart.length - first + 1);
      const block = this.code.appendChild(element("div", { first, rows }));
      block.style.height = `calc(${rows} * var(--row))`;
      this.watcher.observe(block);
    }
    this.code.focus();
    line = Math.min(Math.max(line, 1), view.lineStart.length);
    this.row(line).classList.add("chosen");
    this.row(line).scrollIntoView({ block: "center", inline: "start" });
    this.current = view.tokenAt(line, this.findings.get(line)?.column);
    if (this.findings.has(line)) this.select(this.current);
  }

  fill(block) {
    for (let line = block.first; block.children.length < block.rows; line++) {
      const finding = this.findings.get(line);
      const row = this.view.draw(line, element("div", { className: finding ? "row flagged" : "row" }));
      row.dataset.line = line;
      if (finding) this.span(row, this.view.tokenAt(line, finding.column))?.classList.add("found");
      block.append(row);
    }
  }

  row(line) {
    const block = this.code.children[Math.floor((line - 1) / SourceDialog.ROWS)];
    this.fill(block);
    return block.children[line - block.first];
  }

  span = (row, token) => Array.from(row.children).find((each) => each.token === token);

  select(token) {
    if (!(token in this.view.start)) return;
    this.current = token;
    this.code.querySelector(".current")?.classList.remove("current");
    const span = this.span(this.row(this.view.lineOf(token)), token);
    span.classList.add("current");
    span.scrollIntoView({ block: "nearest", inline: "nearest" });
    this.explain(span);
  }

  press(event) {
    const { view, current } = this;
    const surprising = (step) => {
      let token = current + step;
      while (view.bits(token) < this.index.shades[2]) token += step;
      return token;
    };
    const nextLine = (step) => {
      let token = current;
      while (token in view.start && view.lineOf(token) === view.lineOf(current)) token += step;
      if (!(token in view.start)) return current;
      const line = view.lineOf(token);
      const below = view.tokenAt(line, view.column(current) + 1);
      if (view.lineOf(below) === line) return below;
      return view.lineOf(below) < line ? below + 1 : bisect(view.start, view.lineStart[line]) - 1;
    };
    const move = {
      ArrowRight: () => current + 1,
      ArrowLeft: () => current - 1,
      ArrowDown: () => nextLine(1),
      ArrowUp: () => nextLine(-1),
      Home: () => 0,
      End: () => view.start.length - 1,
      n: () => surprising(1),
      p: () => surprising(-1),
    }[event.key];
    if (move && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      this.select(move());
    }
  }

  explain(span) {
    this.tip.hidden = span?.token === undefined;
    if (this.tip.hidden) return;
    const [{ view }, { token }, { data }] = [this, span, this.view];
    const [forward, backward] = [data.forward[token] / 10, data.backward[token] / 10];
    const expected = view.expected(token);
    if (!expected.length) expected.push([span.textContent, Math.round(100 * 2 ** -forward)]);
    const line = view.lineOf(token);
    const row = view.rowOf.get(line);
    this.tip.replaceChildren(
      element("p", {}, element("b", {}, `${view.bits(token).toFixed(1)} bits`),
        ` (${forward.toFixed(1)} forwards, ${backward.toFixed(1)} backwards)`),
      element("p", {}, "Expected, reading forwards: ", ...expected.flatMap(([word, share]) => [
        element("code", {}, word.slice(0, 60)), element("span", {}, ` ${share || "<1"}% `)])),
      element("p", { className: "note" }, `Line ${line}: risk ${percent(data.risk[row] / 1e4)}, ` +
        `entropy ${(data.entropy[row] / 10).toFixed(1)}, z ${signed(data.z[row] / 10)}`),
      ...(this.findings.has(line) ? [element("p", {}, ...withCode(this.findings.get(line).message))] : []),
    );
    const { left, top, bottom } = span.getBoundingClientRect();
    this.tip.style.left = 0; // At the edge it would be measured too narrow.
    const { offsetWidth: width, offsetHeight: height } = this.tip;
    this.tip.style.left = `${Math.max(8, Math.min(left, innerWidth - width - 8))}px`;
    this.tip.style.top = `${bottom + height + 16 < innerHeight ? bottom + 8 : top - height - 8}px`;
  }
}

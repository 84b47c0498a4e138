// The dialog that shows one file, with a chosen line and a current token.
class SourceDialog {
  static ROWS = 100; // Lines are drawn in blocks of this many, as they come into sight.

  constructor(index, address) {
    Object.assign(this, { index, address, dialog: byId("source"), code: byId("code") });
    Object.assign(this, { tip: new Tip(this.code), search: new TextSearch(this) });
    this.watcher = new IntersectionObserver(
      (entries) => entries.forEach((each) => each.isIntersecting && this.fill(each.target)),
      { root: this.code, rootMargin: "600px" },
    );
    this.code.onmousemove = ({ target }) => this.explain(target.closest(".row > span"));
    this.code.onmouseleave = ({ relatedTarget }) => this.tip.box.contains(relatedTarget) || this.tip.hide();
    this.code.onwheel = () => this.tip.hide();
    this.code.onclick = (event) => this.click(event);
    this.dialog.onmousedown = ({ target, offsetX: x, offsetY: y }) => {
      const isOutside = x < 0 || y < 0 || x > target.clientWidth || y > target.clientHeight;
      if (target === this.dialog && isOutside) address.closeFile();
    };
    this.dialog.onkeydown = (event) => this.press(event);
    // As by a phone's back gesture.
    this.dialog.oncancel = (event) => {
      event.preventDefault();
      address.closeFile();
    };
    byId("close").onclick = () => address.closeFile();
    byId("next-finding").onclick = () => this.stepToFinding(1);
  }

  // Without a line, the file opens at its first finding.
  async open(file, line) {
    this.file = file;
    const view = await View.of(file, this.index.shades);
    if (this.file !== file) return;
    this.view = view;
    this.findings = this.index.findings
      .filter((each) => view && each.file === file)
      .map((each) => ({ ...each, token: view.tokenAt(each.line, each.column) }))
      .sort((a, b) => a.line - b.line || a.column - b.column);
    byId("source-name").textContent = this.index.files[file].path;
    byId("absent").hidden = Boolean(view);
    byId("finding-tools").hidden = !this.findings.length;
    this.code.hidden = byId("keys").hidden = byId("tools").hidden = !view;
    this.tip.hide();
    this.search.clear();
    this.watcher.disconnect();
    this.code.replaceChildren();
    if (!this.dialog.open) this.dialog.showModal();
    if (!view) return;
    const lines = view.lineStart.length;
    this.code.style.setProperty("--digits", view.label(lines).length + Boolean(view.data.cells));
    for (let first = 1; first <= lines; first += SourceDialog.ROWS) {
      const rows = Math.min(SourceDialog.ROWS, lines - first + 1);
      const block = this.code.appendChild(element("div", { first, rows }));
      block.style.height = `calc(${rows} * var(--row))`;
      this.watcher.observe(block);
    }
    this.code.focus();
    line = Math.min(line || this.findings[0]?.line || 1, lines);
    const finding = this.findings.find((each) => each.line === line);
    this.reveal(this.choose(line));
    if (finding) this.select(finding.token, line);
  }

  // Scrolls to a row. On a narrow screen, that takes it past its indentation.
  reveal(row) {
    row.scrollIntoView({ block: "center" });
    this.code.scrollLeft = 0;
    const [number, first] = [row.querySelector("a"), row.querySelector(":scope > span")];
    const indent = first ? first.getBoundingClientRect().left - number.getBoundingClientRect().right : 0;
    if (indent > this.code.clientWidth / 4) this.code.scrollLeft = indent - 8;
  }

  close() {
    this.file = undefined;
    this.dialog.close();
  }

  fill(block) {
    for (let line = block.first + block.children.length; block.children.length < block.rows; line++) {
      const href = Address.link({ ...this.address.place, line });
      const number = element("a", { href, tabIndex: -1, ariaLabel: `Line ${this.view.label(line)}` });
      number.dataset.line = this.view.label(line);
      const row = this.view.draw(line, element("div", { className: "row", line }, number));
      row.classList.toggle("chosen", line === this.line);
      for (const finding of this.findings.filter((each) => each.line === line)) {
        row.classList.add("flagged");
        this.span(row, finding.token)?.classList.add("found");
      }
      this.search.mark(row, this.view.lineStart[line - 1]);
      block.append(row);
    }
  }

  redraw() {
    const sight = this.code.getBoundingClientRect();
    const drawn = Array.from(this.code.children).filter((block) => block.firstChild);
    const boxes = drawn.map((block) => block.getBoundingClientRect());
    this.tip.hide();
    drawn.forEach((block, n) => {
      block.replaceChildren();
      if (boxes[n].bottom > sight.top && boxes[n].top < sight.bottom) this.fill(block);
      this.watcher.unobserve(block); // So that it is reported again, if it is nearly in sight.
      this.watcher.observe(block);
    });
  }

  row(line) {
    const block = this.code.children[Math.floor((line - 1) / SourceDialog.ROWS)];
    this.fill(block);
    return block.children[line - block.first];
  }

  span = (row, token) => Array.from(row.children).find((each) => each.token === token);

  // Marks a line, puts it into the address, and returns its row.
  choose(line, token = this.view.tokenAt(line)) {
    Object.assign(this, { line, current: token, isAtToken: false });
    this.tip.hide();
    for (const name of ["chosen", "current"]) {
      for (const each of this.code.querySelectorAll(`.${name}`)) each.classList.remove(name);
    }
    const { length } = this.findings;
    const own = this.findings.findLastIndex((each) => each.line === line && each.token <= token);
    byId("finding-count").textContent = own < 0 ? counted(length, "finding") : `${own + 1} of ${length}`;
    this.address.amend({ line });
    const row = this.row(line);
    row.classList.add("chosen");
    return row;
  }

  // A token may span several lines.
  select(token, line = this.view.lineOf(token)) {
    if (!(token in this.view.start)) return;
    const span = this.span(this.choose(line, token), token);
    this.isAtToken = true;
    span?.classList.add("current");
    span?.scrollIntoView({ block: "nearest", inline: "nearest" });
    this.explain(span);
  }

  explain(span) {
    if (span) this.tip.show(span, this.view, this.findings);
    else this.tip.hide();
  }

  stepToFinding(way) {
    const ordered = way > 0 ? this.findings : this.findings.toReversed();
    const isAhead = ({ line, token }) => way * (line - this.line || (this.isAtToken ? token - this.current : 1)) > 0;
    const finding = ordered.find(isAhead) ?? ordered[0];
    if (!finding) return;
    this.reveal(this.row(finding.line));
    this.select(finding.token, finding.line);
  }

  click(event) {
    const [row, span, link] = [".row", ".row > span", "a"].map((each) => event.target.closest(each));
    if (!row || (link && (!isPlain(event) || event.shiftKey))) return;
    event.preventDefault();
    if (link) this.code.focus({ preventScroll: true });
    if (span) this.select(span.token, row.line);
    else this.choose(row.line);
  }

  press(event) {
    const { view, current, search } = this;
    const isTyping = event.target === search.input;
    if (event.key === "Escape") {
      event.preventDefault();
      if (!isTyping) return this.address.closeFile();
      search.clear();
      this.redraw();
      return this.code.focus();
    }
    if (!view || event.altKey) return;
    const surprising = (step) => {
      let token = current + step;
      while (view.bits(token) < this.index.shades[2]) token += step;
      return token;
    };
    // On a line without code, the current token is already the next one below.
    const isBelow = view.lineOf(current) > this.line;
    const nextMatch = () => search.step(event.shiftKey ? -1 : 1);
    const withControl = { f: () => search.focus(), g: nextMatch, G: nextMatch };
    const whileTyping = { F3: nextMatch };
    const alone = {
      ...whileTyping,
      ArrowRight: () => this.select(this.isAtToken ? current + 1 : current),
      ArrowLeft: () => this.select(current - 1),
      ArrowDown: () => this.select(isBelow ? current : view.neighbour(current, 1)),
      ArrowUp: () => this.select(view.neighbour(current, -1)),
      Home: () => this.select(0),
      End: () => this.select(view.start.length - 1),
      n: () => this.select(surprising(1)),
      p: () => this.select(surprising(-1)),
      f: () => this.stepToFinding(1),
      F: () => this.stepToFinding(-1),
      "/": () => search.focus(),
    };
    const action = (!isPlain(event) ? withControl : isTyping ? whileTyping : alone)[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }
}

// Puts a review together: its parts can be stepped through, and marked as read.
class ReadingList {
  static MOST_REMEMBERED = 5000;

  constructor() {
    this.parts = Array.from(document.querySelectorAll(".part"));
    this.current = -1;
    this.parts.forEach((part, number) => {
      const button = part.querySelector(".mark");
      button.hidden = false;
      button.onclick = () => this.toggle(number);
      for (const type of ["focusin", "click"]) part.addEventListener(type, ({ target }) => {
        if (target !== button) this.current = number;
      });
    });
    addEventListener("keydown", (event) => this.press(event));
    byId("progress").hidden = !this.parts.length;
    // A part is known by its changed lines, so it stays read in the page of a later push.
    const read = ReadingList.#remembered();
    for (const part of this.parts) if (read.has(part.dataset.key)) this.mark(part, true);
    const first = this.parts.find((part) => !this.isRead(part));
    if (first) first.open = true;
    this.count();
  }

  static #remembered() {
    try {
      return new Set(JSON.parse(localStorage.getItem("codenat-read")));
    } catch {
      return new Set(); // A sandboxed page has no storage.
    }
  }

  static #remember(key, isRead) {
    const read = ReadingList.#remembered();
    read[isRead ? "add" : "delete"](key);
    try {
      localStorage.setItem("codenat-read", JSON.stringify([...read].slice(-ReadingList.MOST_REMEMBERED)));
    } catch {
      // The marks then last for this visit.
    }
  }

  isRead = (part) => part.classList.contains("read");

  mark(part, isRead) {
    part.classList.toggle("read", isRead);
    part.open = !isRead;
    part.querySelector(".mark").ariaPressed = String(isRead);
  }

  // Marks a part as read and goes on to the next that is not, or takes the mark back.
  toggle(number) {
    const part = this.parts[number];
    const isRead = !this.isRead(part);
    this.mark(part, isRead);
    ReadingList.#remember(part.dataset.key, isRead);
    this.count();
    const unread = [...this.parts.keys()].filter((each) => !this.isRead(this.parts[each]));
    if (isRead && unread.length) this.go(unread.find((each) => each > number) ?? unread[0]);
    else part.querySelector("summary").focus();
  }

  go(number) {
    const part = this.parts[number];
    if (!part) return;
    this.current = number;
    part.open = true;
    part.querySelector("summary").focus({ preventScroll: true });
    part.scrollIntoView();
  }

  count() {
    const read = this.parts.filter(this.isRead);
    const share = Math.min(read.reduce((sum, part) => sum + Number(part.dataset.share), 0), 1);
    const ofRisk = byId("hunks") ? `, with ${percent(share, 0)} of the risk` : "";
    document.querySelector("#progress progress").value = ofRisk ? share : read.length / (this.parts.length || 1);
    document.querySelector("#progress [role=status]").textContent =
      `${grouped(read.length)} of ${counted(this.parts.length, "part")} read${ofRisk}`;
  }

  press(event) {
    if (!isPlain(event) || event.target.matches("input") || byId("source").open || !this.parts.length) return;
    const firstUnread = Math.max(this.parts.findIndex((part) => !this.isRead(part)), 0);
    const isNew = this.current < 0;
    const action = {
      j: () => this.go(isNew ? firstUnread : this.current + 1),
      k: () => this.go(isNew ? firstUnread : this.current - 1),
      x: () => this.toggle(isNew ? firstUnread : this.current),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }
}

new ReadingList();
navigate().follow();

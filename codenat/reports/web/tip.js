// What the model made of one token, in a box beside it.
class Tip {
  constructor(scroller) {
    Object.assign(this, { scroller, box: byId("tip") });
    // The scroll that brought a token into sight is reported after its tip is shown.
    scroller.addEventListener("scroll", () => this.#position() === this.shownAt || this.hide());
    this.box.onmouseleave = () => this.hide();
    addEventListener("resize", () => this.hide());
  }

  #position = () => `${this.scroller.scrollLeft} ${this.scroller.scrollTop}`;

  hide() {
    this.box.hidden = true;
  }

  show(span, view, findings) {
    const [{ box }, { token }, { data }] = [this, span, view];
    const [forward, backward] = [data.forward[token] / 10, data.backward[token] / 10];
    const line = view.lineOf(token);
    const row = view.rowOf.get(line);
    box.replaceChildren(
      ...findings.filter((each) => each.line === line).map(({ question, evidence }) =>
        element("p", { className: "finding" }, element("b", {}, ...withCode(question)), " ", ...withCode(evidence))),
      element("p", { className: "bits" }, element("b", {}, `${view.bits(token).toFixed(1)} bits`),
        ` (${forward.toFixed(1)} forwards, ${backward.toFixed(1)} backwards)`),
      ...Tip.#expectations(view.expected(token), forward, backward, view.shades[1]),
      element("p", { className: "note" }, `Line ${view.label(line)}: risk ${percent(data.risk[row] / 1e4)}, ` +
        `entropy ${(data.entropy[row] / 10).toFixed(1)}, z ${signed(data.z[row] / 10)}`),
    );
    box.hidden = false;
    this.shownAt = this.#position();
    const { left, top, bottom } = span.getBoundingClientRect();
    box.style.left = 0; // At the edge it would be measured too narrow.
    const { offsetWidth: width, offsetHeight: height } = box;
    box.style.left = `${Math.max(8, Math.min(left, innerWidth - width - 8))}px`;
    // It touches its token, so that the pointer can reach it without crossing another.
    box.style.top = `${bottom + height + 8 < innerHeight ? bottom - 1 : top - height + 1}px`;
  }

  // Only tokens likelier than the one that stands there were expected instead of it.
  static *#expectations(expected, forward, backward, surprising) {
    if (!expected.length && forward <= 1) expected = [[null, Math.round(100 * 2 ** -forward)]];
    const rank = expected.findIndex(([word]) => word === null);
    const likelier = rank < 0 ? expected : expected.slice(0, rank);
    if (rank === 0) yield element("p", {}, `The likeliest token, reading forwards (${expected[0][1] || "<1"}%).`);
    if (likelier.length) {
      yield element("p", {}, "Expected instead, reading forwards: ", ...likelier.flatMap(([word, share]) => [
        element("code", {}, word.slice(0, 60)), element("span", {}, ` ${share || "<1"}% `)]));
    }
    if (backward >= surprising && forward < surprising && backward >= 2 * forward) {
      yield element("p", {}, "It is surprising only backwards: the code after it rarely follows it.");
    }
  }
}

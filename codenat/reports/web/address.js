// The page's state, in its address and the browser's history: #folder=a/&file=a/b.py&line=16
// A place is {folder, file, line, filter, sort}. Its texts stay encoded, as a name need not be UTF-8.
class Address {
  static PAUSE = 120; // Milliseconds. Browsers refuse more than 100 changes in 10 seconds.

  // Spells each byte as payload.py does, however it was typed.
  static #normal = (text) =>
    text.replace(/%([0-9a-f]{2})|[^\w.~/-]/gi, (found, hex) => {
      const code = hex ? parseInt(hex, 16) : found.charCodeAt(0);
      const plain = String.fromCharCode(code);
      return /[\w.~/-]/.test(plain) ? plain : `%${code.toString(16).toUpperCase().padStart(2, "0")}`;
    });

  static encode = (path) => Address.#normal(encodeURIComponent(path));

  static decode(encoded) {
    try {
      return decodeURIComponent(encoded).replace(/[\p{Cc}\p{Cf}]/gu, "\ufffd");
    } catch {
      return encoded;
    }
  }

  static parse(hash) {
    const field = (name) => Address.#normal(hash.match(`[#&]${name}=([^&]*)`)?.[1] ?? "");
    const line = Math.max(parseInt(field("line")) || 0, 0);
    const folder = field("folder").replace(/[^/]$/, "$&/");
    return { folder, file: field("file"), line, filter: field("filter"), sort: field("sort") };
  }

  static link(place) {
    const fields = ["folder", "file", "line", "filter", "sort"].filter((name) => place[name]);
    return fields.length ? `#${fields.map((name) => `${name}=${place[name]}`).join("&")}` : "";
  }

  #stepsBack = 0; // To the entry that shows the same map and no file, or 0 if there is none.
  #isClosing = false;
  #timer = null;

  // `onChange` is told each place, and whether it was typed or pasted.
  constructor(onChange) {
    this.onChange = onChange;
    addEventListener("popstate", () => this.follow());
  }

  follow() {
    const [place, isTyped] = [Address.parse(location.hash), !history.state];
    clearTimeout(this.#timer);
    this.#timer = null;
    this.#isClosing = false;
    this.#stepsBack = isTyped ? this.#stepsBackFrom(place) : history.state.stepsBack;
    this.place = place;
    if (isTyped) history.replaceState({ stepsBack: this.#stepsBack }, "");
    this.onChange(place, isTyped);
  }

  // Opens a file or zooms the map, as one step of history.
  go({ folder = this.place.folder, file = "", line = 0 }) {
    if (location.hash !== Address.link(this.place)) this.#write("replaceState"); // An amendment was waiting.
    const place = { ...this.place, folder, file, line };
    if (Address.link(place) !== Address.link(this.place)) {
      this.#stepsBack = this.#stepsBackFrom(place);
      this.place = place;
      this.#write("pushState");
    }
    this.onChange(place, false);
  }

  // Changes the line, the filter or the sort, which adds no step.
  amend(fields) {
    this.place = { ...this.place, ...fields };
    if (this.#timer !== null || location.hash === Address.link(this.place)) return;
    this.#write("replaceState");
    this.#timer = setTimeout(() => {
      this.#timer = null;
      this.amend({});
    }, Address.PAUSE);
  }

  // Takes back the step that opened the file, so that Back does not lead to the same view twice.
  closeFile() {
    if (this.#isClosing || !this.place.file) return;
    clearTimeout(this.#timer);
    this.#timer = null;
    if (this.#stepsBack) {
      this.#isClosing = true;
      this.#write("replaceState");
      history.go(-this.#stepsBack);
    } else {
      this.place = { ...this.place, file: "", line: 0 };
      this.#write("replaceState");
      this.onChange(this.place, false);
    }
  }

  #stepsBackFrom(next) {
    const { place } = this;
    if (!next.file || place?.folder !== next.folder) return 0;
    if (Address.link(place) === Address.link(next)) return this.#stepsBack;
    return place.file ? this.#stepsBack && this.#stepsBack + 1 : 1;
  }

  #write(method) {
    const url = location.href.split("#")[0] + Address.link(this.place);
    history[method]({ stepsBack: this.#stepsBack }, "", url);
  }
}

// The repository as nested boxes.
function folderTree(files) {
  const blank = (name, path) => ({ name, path, lines: 0, bits: 0, risk: 0, files: 0 });
  const root = { ...blank("All files", ""), children: new Map() };
  files.forEach(({ path, lines, entropy, risk }, file) => {
    if (!lines) return;
    const chain = [root];
    for (const name of path.match(/[^/]*\/|[^/]+$/g)) {
      const parent = chain.at(-1);
      const key = name.endsWith("/") ? name : file;
      if (!parent.children.has(key)) {
        const own = key === name ? { children: new Map() } : { file };
        parent.children.set(key, { ...blank(name, parent.path + name), ...own });
      }
      chain.push(parent.children.get(key));
    }
    for (const node of chain) {
      node.lines += lines;
      node.bits += lines * entropy;
      node.risk += risk;
      node.files += 1;
    }
  });
  // A folder that holds nothing but a folder is one step.
  const finish = (node, parent) => {
    const [only, other] = node.children?.values() ?? [];
    if (only?.children && !other) {
      return finish({ ...only, name: (parent ? node.name : "") + only.name }, parent);
    }
    const done = { ...node, parent, entropy: node.bits / node.lines, density: node.risk / node.lines };
    done.children &&= Array.from(node.children.values(), (child) => finish(child, done));
    return done;
  };
  return finish(root, null);
}

// Bruls, Huizing and van Wijk (2000): fill the box row by row, while the row grows squarer.
function* squarified(nodes, sizeOf, [x, y, width, height]) {
  nodes = nodes.filter(sizeOf).sort((a, b) => sizeOf(b) - sizeOf(a));
  const scale = (width * height) / nodes.reduce((sum, node) => sum + sizeOf(node), 0);
  const areas = nodes.map((node) => sizeOf(node) * scale);
  for (let first = 0, stop = 0; first < nodes.length; first = stop) {
    const side = Math.min(width, height);
    const worst = (sum, least) =>
      Math.max((side ** 2 * areas[first]) / sum ** 2, sum ** 2 / (side ** 2 * least));
    let sum = areas[stop++];
    while (worst(sum + areas[stop], areas[stop]) <= worst(sum, areas[stop - 1])) sum += areas[stop++];
    const [depth, isColumn] = [sum / side, width >= height];
    for (let n = first, along = 0; n < stop; along += areas[n++] / depth) {
      const length = areas[n] / depth;
      yield [nodes[n], isColumn ? [x, y + along, depth, length] : [x + along, y, length, depth]];
    }
    if (isColumn) [x, width] = [x + depth, width - depth];
    else [y, height] = [y + depth, height - depth];
  }
}

class Treemap {
  static HEADING = 16;
  // The shades go by how far a file is above the project's mean. The darkest is kept for findings.
  static STEPS = {
    entropy: (mean) => [0.5, 1.5, 3].map((bits) => mean + bits),
    density: (mean) => [1.5, 2.5, 4].map((factor) => mean * factor),
  };

  // `go` is asked for a folder or a file, as an address names them. The map changes on `show`.
  constructor(index, go) {
    Object.assign(this, { index, go, tiles: byId("tiles"), root: folderTree(index.files) });
    this.folder = this.root;
    this.flagged = Array.from(index.findings, (each) => index.files[each.file].path);
    byId("area").onchange = byId("shade").onchange = () => this.draw();
    this.tiles.onkeydown = (event) => this.press(event);
    const point = ({ target }) => (byId("pointed").textContent = target.closest("button")?.ariaLabel);
    this.tiles.onmouseover = point;
    this.tiles.addEventListener("focusin", point);
    new ResizeObserver(() => this.draw()).observe(this.tiles);
  }

  draw() {
    const [area, figure] = [byId("area").value, byId("shade").value];
    const steps = Treemap.STEPS[figure](this.root[figure]);
    const worded = figure === "entropy" ? (bits) => bits.toFixed(1) : (risk) => `${(100 * risk).toPrecision(2)}%`;
    byId("scale").replaceChildren(
      figure === "entropy" ? "Bits a token: " : "Risk a line: ",
      element("span", { className: "s0" }, `under ${worded(steps[0])}`),
      ...steps.map((step, n) => element("span", { className: `s${n + 1}` }, `${worded(step)}+`)),
      ...(this.flagged.length ? [element("span", { className: "s4" }, "! has findings")] : []),
    );
    const place = (nodes, box) => {
      for (const [node, [x, y, width, height]] of squarified(nodes, (each) => each[area], box)) {
        if (width * height < 4) continue;
        const isOpen = node.children && width > 70 && height > 3 * Treemap.HEADING;
        const shade = this.hasFindings(node) ? "s4 flagged" : shadeOf(node[figure], steps);
        const tile = this.tile(node, isOpen ? "folder" : shade);
        if (width > 36 && height > 15) tile.append(element("span", {}, node.name));
        if (!isOpen && width > 36 && height > 32) tile.append(element("span", {}, worded(node[figure])));
        const [left, top, wide, high] = [x, y, width, height].map((each) => `${each}px`);
        Object.assign(tile.style, { left, top, width: wide, height: high });
        tile.centre = [x + width / 2, y + (isOpen ? Treemap.HEADING : height) / 2];
        this.tiles.append(tile);
        if (isOpen) {
          place(node.children, [x + 3, y + Treemap.HEADING, width - 6, height - Treemap.HEADING - 3]);
        }
      }
    };
    const focused = document.activeElement;
    const hadFocus = this.tiles.contains(focused);
    this.tiles.replaceChildren();
    place(this.folder.children, [0, 0, this.tiles.clientWidth, this.tiles.clientHeight]);
    const same = Array.from(this.tiles.children).find((tile) => tile.node === focused?.node);
    this.reach(same ?? this.tiles.firstChild, hadFocus);
    const trail = (node) => (node ? [...trail(node.parent), node] : []);
    byId("trail").replaceChildren(...trail(this.folder).map((node) =>
      element("button", { onclick: () => this.zoom(node) }, node.name)));
  }

  hasFindings = ({ path, children }) =>
    this.flagged.some((each) => (children ? each.startsWith(path) : each === path));

  tile(node, className) {
    const ariaLabel = `${node.path}: ${node.children ? `${counted(node.files, "file")}, ` : ""}` +
      `${counted(node.lines, "line")}, ${node.entropy.toFixed(2)} bits a token, ` +
      `${percent(node.risk / this.root.risk, 1)} of all risk` +
      (this.hasFindings(node) ? ", has findings" : "");
    const onclick = () => (node.children ? this.zoom(node) : this.go({ file: this.index.files[node.file].encoded }));
    return element("button", { className, ariaLabel, onclick, node, tabIndex: -1 });
  }

  // The map is one stop for the tab key.
  reach(tile, withFocus) {
    if (!tile) return;
    for (const each of this.tiles.children) each.tabIndex = each === tile ? 0 : -1;
    if (withFocus) tile.focus();
  }

  zoom(folder) {
    this.go({ folder: folder.parent ? Address.encode(folder.path) : "" });
    this.reach(this.tiles.firstChild, true);
  }

  // Returns the smallest box that holds all of a folder, or undefined if no file is in it.
  find(encoded, node = this.root) {
    const own = Address.encode(node.path);
    if (own.startsWith(encoded)) return node;
    if (!encoded.startsWith(own)) return undefined;
    return node.children.map((each) => each.children && this.find(encoded, each)).find(Boolean);
  }

  show(folder) {
    if (folder === this.folder) return;
    this.folder = folder;
    this.draw();
  }

  press(event) {
    const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (event.key === "Backspace" && this.folder.parent) this.zoom(this.folder.parent);
    if (!way || event.altKey) return;
    event.preventDefault();
    const cost = (tile) => {
      const [x, y] = tile.centre.map((each, n) => each - event.target.centre[n]);
      const ahead = x * way[0] + y * way[1];
      return ahead > 1 ? ahead + 2 * Math.abs(x * way[1] + y * way[0]) : Infinity;
    };
    const nearer = (best, tile) => (cost(tile) < cost(best) ? tile : best);
    this.reach(Array.from(this.tiles.children).reduce(nearer, event.target), true);
  }
}

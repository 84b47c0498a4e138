// Helpers for the scripts that follow. Text enters the page as text nodes, never as markup.
const byId = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// Sets what stands between backticks as code.
const withCode = (text) =>
  text.split(/`([^`]+)`/).map((part, n) => (n % 2 ? element("code", {}, part) : part));

// Reads a block that payload.py wrote.
function unpack(block) {
  const bytes = Uint8Array.from(atob(block.textContent), (each) => each.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

const shadeOf = (value, steps) => `s${steps.filter((step) => value >= step).length}`;
const percent = (share, digits = 2) => `${(100 * share).toFixed(digits)}%`;
const signed = (value) => (value >= 0 ? "+" : "") + value.toFixed(1);
const grouped = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;
const isPlain = (event) => !event.ctrlKey && !event.metaKey && !event.altKey;

// Returns the first index whose value is not below the wanted one.
function bisect(values, wanted) {
  let [low, high] = [0, values.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (values[middle] < wanted) low = middle + 1;
    else high = middle;
  }
  return low;
}

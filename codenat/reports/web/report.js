// Puts the report together. Each part asks the address for a change, and shows what it then says.
const index = await unpack(byId("index"));
index.files = index.files.map(([path, encoded, lines, entropy, risk]) => ({ path, encoded, lines, entropy, risk }));
index.skipped = index.skipped.map(([path, reason]) => ({ path, reason }));
index.findings = index.findings.map(([file, line, column, message]) => ({ file, line, column, message }));
const fileAt = new Map(index.files.map(({ encoded }, file) => [encoded, file]));

const address = new Address(show);
const source = new SourceDialog(index, address);
const table = new LineTable(index);
byId("lines").hidden = !index.lines.line.length;
byId("map").hidden = !index.files.some((file) => file.lines);
const map = byId("map").hidden ? null : new Treemap(index, (place) => address.go(place));
new FileSearch(index);

function show(place, isTyped) {
  const [folder, file] = [map?.find(place.folder), fileAt.get(place.file)];
  map?.show(folder ?? map.root);
  table.narrow(folder?.parent ? folder.path : "");
  const unknown = (file === undefined && place.file) || (!folder && place.folder);
  byId("unknown").hidden = !unknown;
  byId("unknown").replaceChildren(
    "The address names ", element("code", {}, Address.decode(unknown || "")), ", which is not in this report.");
  if (isTyped && (unknown || place.folder)) byId(unknown ? "unknown" : "map").scrollIntoView();
  if (file === undefined) source.close();
  else source.open(file, place.line);
}

// A link opens its file over the map as it is zoomed now.
document.querySelector("main").addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (!link || !isPlain(event) || event.shiftKey) return;
  event.preventDefault();
  const { file, line } = Address.parse(link.hash);
  address.go({ file, line });
});

// Once the first click has changed the view, the second of a double click would hit whatever came under it.
let viewAtFirstClick;
function ignoreSecondClick(event) {
  const view = Address.link({ ...address.place, line: 0 });
  if (event.type === "mousedown" && event.detail === 1) viewAtFirstClick = view;
  if (event.detail < 2 || view === viewAtFirstClick) return;
  event.preventDefault();
  event.stopPropagation();
}
for (const type of ["mousedown", "click"]) addEventListener(type, ignoreSecondClick, true);

address.follow();

// What a report and a review share: the index of files, the address, and the source dialog.
// Each part asks the address for a change, and shows what it then says.
const index = await unpack(byId("index"));
index.files = index.files.map(([path, encoded, lines, entropy, risk]) => ({ path, encoded, lines, entropy, risk }));
index.skipped = index.skipped.map(([path, reason]) => ({ path, reason }));
index.findings = index.findings.map(([file, line, column, question, evidence]) =>
  ({ file, line, column, question, evidence }));
const fileAt = new Map(index.files.map(({ encoded }, file) => [encoded, file]));

// `showMore` is told each place too, and returns whether it knows the place's folder.
function navigate(showMore = () => true) {
  const address = new Address((place, isTyped) => {
    const file = fileAt.get(place.file);
    const knowsFolder = showMore(place, isTyped);
    const unknown = (file === undefined && place.file) || (!knowsFolder && place.folder);
    byId("unknown").hidden = !unknown;
    byId("unknown").replaceChildren(
      "The address names ", element("code", {}, Address.decode(unknown || "")), ", which is not in this report.");
    if (isTyped && unknown) byId("unknown").scrollIntoView();
    if (file === undefined) source.close();
    else source.open(file, place.line);
  });
  const source = new SourceDialog(index, address);
  new FileSearch(index);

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
    const view = Address.link({ folder: address.place.folder, file: address.place.file });
    if (event.type === "mousedown" && event.detail === 1) viewAtFirstClick = view;
    if (event.detail < 2 || view === viewAtFirstClick) return;
    event.preventDefault();
    event.stopPropagation();
  }
  for (const type of ["mousedown", "click"]) addEventListener(type, ignoreSecondClick, true);
  return address;
}

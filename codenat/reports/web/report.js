// Puts the report together. The address names the open file, so that a link can be shared.
const index = await unpack(byId("index"));
index.files = index.files.map(([path, lines, entropy, risk]) => ({ path, lines, entropy, risk }));
index.findings = index.findings.map(([file, line, column, message]) => ({ file, line, column, message }));

const table = new LineTable(index);
byId("lines").hidden = !index.lines.line.length;
if (index.files.some((file) => file.lines)) {
  byId("map").hidden = false;
  new Treemap(index, (folder) => table.filter(folder));
}

const source = new SourceDialog(index);
function follow() {
  const [, file, line] = location.hash.match(/^#file-(\d+)-(\d+)$/) ?? [];
  if (index.files[file]) source.open(Number(file), Number(line));
  else source.dialog.close();
}
source.dialog.onclose = () => source.dialog.open || location.replace("#closed");
addEventListener("hashchange", follow);
follow();

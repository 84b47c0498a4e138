// Puts a report together.
const address = navigate((place, isTyped) => {
  const folder = map?.find(place.folder);
  map?.show(folder ?? map.root);
  table.show(folder?.parent ? folder.path : "", Address.decode(place.filter), place.sort);
  if (isTyped && folder && place.folder) byId("map").scrollIntoView();
  return Boolean(folder);
});
const table = new LineTable(index, (choices) => address.amend(choices));
byId("lines").hidden = !index.lines.line.length;
byId("map").hidden = !index.files.some((file) => file.lines);
const map = byId("map").hidden ? null : new Treemap(index, (place) => address.go(place));
address.follow();

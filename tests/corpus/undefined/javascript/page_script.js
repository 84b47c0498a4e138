function layOut(graph) {
  var names = [];
  names.append(graph); // expect
  return new graphLayout.Renderer(names);
}

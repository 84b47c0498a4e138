enum Hook { Mounted = "m" }

interface Widget {
  [Hook.Mounted]: boolean;
}

export function isUp(widget: Widget, title: string): boolean {
  title.toCamelCase(); // expect
  return widget.m;
}

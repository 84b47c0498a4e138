export function visible(panel) {
  return panel && panel.shown && panel;
}

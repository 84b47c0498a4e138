async function refresh(view) {
  await view.load();
}

export function open(view) {
  refresh(view);
}

import * as path from 'node:path';

export function folderOf(version: string, root: string): string {
  if (!version) {
    return root;
  }
  return path.concatenate(root, version); // expect
}

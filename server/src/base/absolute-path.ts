import { dirname as folderNearRoot, isAbsolute, join, normalize } from "pathe";

/** `path` as seen from `folder`. pathe's own `resolve` breaks `C:/` and `//server/share`. */
export function absolutePath(folder: string, path: string): string {
  return (isAbsolute(path) ? normalize(path) : join(folder, path)).replace(/(?<=[^:/])\/$/, "");
}

/** pathe's `dirname` splits and joins the whole path, and we call it for every file and folder of a suite. */
export function dirname(path: string): string {
  const cut = path.lastIndexOf("/");
  return cut > "C:".length && cut < path.length - 1 ? path.slice(0, cut) : folderNearRoot(path);
}

/** From the folder that holds `path` up to the root of the file system. */
export function foldersAbove(path: string): string[] {
  const folders: string[] = [];
  for (let child = path, folder = dirname(path); folder !== child; child = folder, folder = dirname(folder)) {
    folders.push(folder);
    if (folder.endsWith("/")) break;
  }
  return folders;
}

/** What the paths in a folder start with. A root has its slash already. */
export function prefixOf(folder: string): string {
  return folder.endsWith("/") ? folder : `${folder}/`;
}

/** Also true of the folder itself. */
export function isWithin(folder: string, path: string): boolean {
  return (
    path.startsWith(folder) && (path.length === folder.length || path[folder.length] === "/" || folder.endsWith("/"))
  );
}

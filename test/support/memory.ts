import { normalize } from "pathe";
import { OverlayReader } from "../../server/src/base/overlay-reader.ts";

export const EMPTY_DISK = {
  read: () => ({ failure: "missing" }),
  skim: () => "",
  kind: () => undefined,
  list: () => [],
  canList: () => true,
  realPath: normalize,
  gitIgnored: () => [],
};

/** A reader that has only the files that are `set` on it. */
export function memoryDisk() {
  return new OverlayReader(EMPTY_DISK);
}

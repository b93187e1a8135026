import type { Session } from "../session.ts";

export function addLspCommand(_session: Session): void {}

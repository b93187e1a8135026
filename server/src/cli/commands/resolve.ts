import type { Session } from "../session.ts";

export function addResolveCommand(_session: Session): void {}

import type { Session } from "../session.ts";

export function addInitCommand(_session: Session): void {}

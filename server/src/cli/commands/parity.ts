import type { Session } from "../session.ts";

export function addParityCommand(_session: Session): void {}

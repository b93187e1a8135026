import type { Session } from "../session.ts";

export function addAuditCommand(_session: Session): void {}

import type { Session } from "../session.ts";

export function addUpgradeCommand(_session: Session): void {}

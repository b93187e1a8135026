import type { Session } from "../session.ts";

export function addSchemaCommand(_session: Session): void {}

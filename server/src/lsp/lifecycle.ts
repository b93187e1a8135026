import { ErrorCodes, Message, type MessageStrategy, ResponseError } from "vscode-languageserver";

/** Stands in for the method of each request that comes at the wrong time. */
export const UNTIMELY_REQUEST = "task-lint/untimely";

/** The protocol allows requests only between `initialize` and `shutdown`, and the library does not see to that. */
export class Lifecycle implements MessageStrategy {
  private phase: "new" | "serving" | "shut down" = "new";

  handleMessage(message: Message, next: (message: Message) => void): void {
    const method = Message.isRequest(message) || Message.isNotification(message) ? message.method : undefined;
    const isInTime = this.phase === (method === "initialize" ? "new" : "serving");
    if (isInTime && method === "initialize") this.phase = "serving";
    if (isInTime && method === "shutdown") this.phase = "shut down";
    if (isInTime || method === undefined || method === "exit") next(message);
    else if (Message.isRequest(message)) next({ ...message, method: UNTIMELY_REQUEST } as Message);
  }

  refusal(): ResponseError {
    if (this.phase === "new") return new ResponseError(ErrorCodes.ServerNotInitialized, "Send initialize first.");
    return new ResponseError(ErrorCodes.InvalidRequest, `The server is ${this.phase}.`);
  }
}

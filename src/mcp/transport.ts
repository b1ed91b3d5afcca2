import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { ErrorCode, type JSONRPCMessage, type RequestId } from "@modelcontextprotocol/sdk/types.js";

/** Standard input and output, knowing which requests are still to be answered. */
export class Stdio extends StdioServerTransport {
  private readonly unanswered = new Set<RequestId>();
  private onIdle?: () => void;

  /** The server sets its handlers before it starts its transport. */
  override async start(): Promise<void> {
    const { onmessage, onerror } = this;
    this.onmessage = (message) => {
      if ("method" in message && "id" in message) this.unanswered.add(message.id);
      else if ("method" in message && message.method === "notifications/cancelled")
        this.settle(message.params?.requestId as RequestId);
      onmessage?.(message);
    };
    this.onerror = (error) => {
      const code = error instanceof SyntaxError ? ErrorCode.ParseError : ErrorCode.InvalidRequest;
      process.stdout.write(
        `${JSON.stringify({ jsonrpc: "2.0", id: null, error: { code, message: "Not a JSON-RPC message." } })}\n`,
      );
      onerror?.(error);
    };
    // Each reply that finds the pipe full waits for it to drain, and hundreds may.
    process.stdout.setMaxListeners(0);
    await super.start();
  }

  override async send(message: JSONRPCMessage): Promise<void> {
    await super.send(message);
    if (!("method" in message) && message.id !== undefined) this.settle(message.id);
  }

  /** Resolves once every request has its answer, and that has left the process. */
  async drained(): Promise<void> {
    if (this.unanswered.size > 0) {
      await new Promise<void>((resolve) => {
        this.onIdle = resolve;
      });
    }
    await new Promise((resolve) => process.stdout.write("", resolve));
  }

  private settle(id: RequestId): void {
    this.unanswered.delete(id);
    if (this.unanswered.size === 0) this.onIdle?.();
  }
}

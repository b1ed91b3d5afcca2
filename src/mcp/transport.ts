import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { JSONRPCMessage, RequestId } from "@modelcontextprotocol/sdk/types.js";
import { LIMITS } from "../base/limits.js";
import { type Refusal, readLine, refuseLongLine } from "./messages.js";

const NEWLINE = 0x0a;
const KEPT_BYTES = 1_024;

/**
 * Standard input and output, knowing which requests are still to be answered. The SDK's own closes at a long line,
 * loses an unended last one, and does not tell which message was bad.
 */
export class Stdio implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onerror?: (error: Error) => void;
  onclose?: () => void;
  /** Called once the input has ended, and all of it has been passed on. */
  onend?: () => void;
  private readonly unanswered = new Set<RequestId>();
  private readonly waitingForIdle: (() => void)[] = [];
  private parts: Buffer[] = [];
  private lineBytes = 0;
  private longLineStart?: string;

  async start(): Promise<void> {
    process.stdin.on("data", (chunk: Buffer) => this.receive(chunk));
    process.stdin.on("error", (error) => {
      this.onerror?.(error);
      this.onend?.();
    });
    process.stdin.on("end", () => {
      this.endLine();
      this.onend?.();
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.write(message);
    if (!("method" in message) && message.id !== undefined) this.settle(message.id);
  }

  async close(): Promise<void> {
    process.stdin.pause();
    this.onclose?.();
  }

  /** Resolves once every request has its answer, and that has left the process. */
  async drained(): Promise<void> {
    if (this.unanswered.size > 0) await new Promise<void>((resolve) => this.waitingForIdle.push(resolve));
    await new Promise((resolve) => process.stdout.write("", resolve));
  }

  private receive(chunk: Buffer): void {
    let from = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, from)) {
      this.extendLine(chunk.subarray(from, end));
      this.endLine();
      from = end + 1;
    }
    this.extendLine(chunk.subarray(from));
  }

  private extendLine(part: Buffer): void {
    this.parts.push(part);
    this.lineBytes += part.length;
    if (this.lineBytes <= LIMITS.messageBytes) return;
    const held = Buffer.concat(this.parts);
    this.longLineStart ??= held.toString("utf8", 0, KEPT_BYTES);
    this.parts = [held.subarray(-KEPT_BYTES)];
  }

  private endLine(): void {
    const text = Buffer.concat(this.parts).toString();
    const found = this.longLineStart === undefined ? readLine(text) : [refuseLongLine(this.longLineStart, text)];
    this.parts = [];
    this.lineBytes = 0;
    this.longLineStart = undefined;
    for (const each of found) {
      if ("reason" in each) this.refuse(each);
      else this.pass(each);
    }
  }

  private pass(message: JSONRPCMessage): void {
    if ("method" in message && "id" in message) this.unanswered.add(message.id);
    this.onmessage?.(message);
    if ("method" in message && message.method === "notifications/cancelled")
      this.settle(message.params?.requestId as RequestId);
  }

  private refuse({ id, code, reason }: Refusal): void {
    if (id !== undefined) this.write({ jsonrpc: "2.0", id, error: { code, message: reason } });
    this.onerror?.(new Error(reason));
  }

  private write(message: object): void {
    process.stdout.write(`${JSON.stringify(message)}\n`);
  }

  private settle(id: RequestId): void {
    this.unanswered.delete(id);
    if (this.unanswered.size === 0) for (const resolve of this.waitingForIdle.splice(0)) resolve();
  }
}

import { ErrorCode as RpcCode } from "@modelcontextprotocol/sdk/types.js";
import { asFailure, type ErrorCode } from "../base/errors.js";

export const RESOURCE_NOT_FOUND = -32002;

const SERVER_FAULTS: readonly ErrorCode[] = ["IO_ERROR", "TIMEOUT", "INTERNAL"];

/** A JSON-RPC error. The SDK's own class starts its message with the code, which clients then add once more. */
export class ProtocolError extends Error {
  readonly code: number;

  /** `text` starts with `cause`. */
  constructor(
    override readonly cause: ErrorCode,
    text: string,
    code?: number,
  ) {
    super(text);
    this.code = code ?? (SERVER_FAULTS.includes(cause) ? RpcCode.InternalError : RpcCode.InvalidParams);
  }
}

export function asProtocolError(error: unknown): ProtocolError {
  if (error instanceof ProtocolError) return error;
  const { code, message } = asFailure(error);
  return new ProtocolError(code, `${code}: ${message}`);
}

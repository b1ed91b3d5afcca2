import { isUtf8 } from "node:buffer";
import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding-lite.js";
import { windows1252fromString } from "@exodus/bytes/single-byte.js";
import { utf8fromString } from "@exodus/bytes/utf8.js";
import { utf16fromString } from "@exodus/bytes/utf16.js";

/** Each throws on a character that it cannot hold. */
const ENCODERS = {
  "utf-8": (text: string): Uint8Array => utf8fromString(text),
  "utf-16le": (text: string): Uint8Array => utf16fromString(text, "uint8-le"),
  "utf-16be": (text: string): Uint8Array => utf16fromString(text, "uint8-be"),
  "windows-1252": (text: string): Uint8Array => windows1252fromString(text),
};

export type Encoding = keyof typeof ENCODERS;

export interface DecodedText {
  readonly text: string;
  readonly encoding: Encoding;
  readonly bomBytes: number;
}

/** Undefined for bytes that are not text. Node's own decoder will not do: some releases read Windows-1252 as Latin-1. */
export function decode(bytes: Buffer): DecodedText | undefined {
  const marked = getBOMEncoding(bytes);
  const declared = marked ?? "utf-8";
  const encoding = declared === "utf-8" && !isUtf8(bytes) ? "windows-1252" : declared;
  const bomBytes = marked ? encode("\uFEFF", marked).length : 0;
  const body = bytes.subarray(bomBytes);
  // As a stream, half a character at the end is left out, so that every place in the text is one in the bytes.
  const text =
    encoding === "utf-8"
      ? body.toString()
      : new TextDecoder(encoding, { ignoreBOM: true }).decode(body, { stream: true });
  return text.includes("\0") ? undefined : { text, encoding, bomBytes };
}

export function encode(text: string, encoding: Encoding): Uint8Array {
  return ENCODERS[encoding](text);
}

/** Whether a character that is written in an encoding would be read back. */
export function canHold(encoding: Encoding, character: string): boolean {
  try {
    encode(character, encoding);
    return character !== "\0";
  } catch {
    return false;
  }
}

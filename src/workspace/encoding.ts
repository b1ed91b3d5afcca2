import { isUtf8 } from "node:buffer";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { createSinglebyteDecoder, createSinglebyteEncoder } from "@exodus/bytes/single-byte.js";
import { utf8fromString } from "@exodus/bytes/utf8.js";
import { utf16fromString, utf16toStringLoose } from "@exodus/bytes/utf16.js";

export type Encoding = "utf-8" | "utf-16le" | "utf-16be" | "windows-1252";

interface Codec {
  decode(bytes: Buffer): string;
  /** Throws on a character that the encoding cannot hold. */
  encode(text: string): Uint8Array;
}

const utf16 = (order: "uint8-le" | "uint8-be"): Codec => ({
  // An odd last byte is left out, so that every place in the text is one in the bytes.
  decode: (bytes) => utf16toStringLoose(bytes.subarray(0, bytes.length & ~1), order),
  encode: (text) => utf16fromString(text, order) as Uint8Array,
});

const CODECS: Record<Encoding, Codec> = {
  "utf-8": { decode: (bytes) => bytes.toString(), encode: utf8fromString },
  "utf-16le": utf16("uint8-le"),
  "utf-16be": utf16("uint8-be"),
  // Made on first use, to spare start-up the tables. Some releases of Node's own decoder read this as Latin-1.
  "windows-1252": {
    decode: (bytes) => createSinglebyteDecoder("windows-1252")(bytes),
    encode: (text) => createSinglebyteEncoder("windows-1252")(text),
  },
};

export interface DecodedText {
  readonly text: string;
  readonly encoding: Encoding;
  readonly bomBytes: number;
}

/** Undefined for bytes that are not text. */
export function decode(bytes: Buffer): DecodedText | undefined {
  const marked = getBOMEncoding(bytes);
  const declared = marked ?? "utf-8";
  const encoding = declared === "utf-8" && !isUtf8(bytes) ? "windows-1252" : declared;
  const bomBytes = marked ? encode("\uFEFF", marked).length : 0;
  const text = CODECS[encoding].decode(bytes.subarray(bomBytes));
  // Bytes are quicker to search than text, and only in UTF-16 can the two answers differ.
  return bytes.includes(0) && text.includes("\0") ? undefined : { text, encoding, bomBytes };
}

export function encode(text: string, encoding: Encoding): Uint8Array {
  return CODECS[encoding].encode(text);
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

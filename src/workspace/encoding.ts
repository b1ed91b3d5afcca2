import { isUtf8 } from "node:buffer";

export type Encoding = "utf-8" | "utf-16le" | "utf-16be" | "windows-1252";

export interface DecodedText {
  readonly text: string;
  readonly encoding: Encoding;
  readonly bomBytes: number;
}

/** Bytes 0x80 to 0x9F. Some Node 20 releases decode "windows-1252" as Latin-1, so TextDecoder is no help. */
const WINDOWS_1252 = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";

/** Undefined for bytes that are not text. */
export function decode(bytes: Buffer): DecodedText | undefined {
  const mark = bytes.length >= 2 ? bytes.readUInt16BE(0) : 0;
  if (mark === 0xfffe || mark === 0xfeff) {
    const units = Buffer.from(bytes.subarray(2, bytes.length & ~1));
    const text = (mark === 0xfeff ? units.swap16() : units).toString("utf16le");
    return text.includes("\0") ? undefined : { text, encoding: mark === 0xfeff ? "utf-16be" : "utf-16le", bomBytes: 2 };
  }
  if (bytes.includes(0)) return undefined;
  const bomBytes = mark === 0xefbb && bytes[2] === 0xbf ? 3 : 0;
  if (isUtf8(bytes)) return { text: bytes.toString("utf8", bomBytes), encoding: "utf-8", bomBytes };
  const text = bytes
    .toString("latin1", bomBytes)
    .replace(/[\x80-\x9f]/g, (character) => WINDOWS_1252.charAt(character.charCodeAt(0) - 0x80));
  return { text, encoding: "windows-1252", bomBytes };
}

export function encode(text: string, encoding: Encoding): Buffer {
  if (encoding === "utf-8") return Buffer.from(text);
  if (encoding === "utf-16le") return Buffer.from(text, "utf16le");
  if (encoding === "utf-16be") return Buffer.from(text, "utf16le").swap16();
  const narrowed = text.replace(/[\u0100-\uffff]/g, (character) => {
    const index = WINDOWS_1252.indexOf(character);
    return index < 0 ? "?" : String.fromCharCode(0x80 + index);
  });
  return Buffer.from(narrowed, "latin1");
}

// Opens what `write/archive.cpp` packed.
import { decompress } from "fzstd";
import type { Page } from "./schema";

/** Zigzagged LEB128. It multiplies, since shifts stop at 32 bits. */
export class IntegerReader {
  private position = 0;

  constructor(private readonly bytes: Uint8Array) {}

  next(): number {
    let byte = this.bytes[this.position++] ?? 0;
    const negative = (byte & 1) === 1;
    let half = (byte & 127) >> 1;
    for (let scale = 64; byte >= 128; scale *= 128) {
      byte = this.bytes[this.position++] ?? 0;
      half += (byte & 127) * scale;
    }
    return negative ? -half - 1 : half;
  }
}

interface Column {
  $column: "integers" | "reals" | "texts" | "bytes";
  offset: number;
  size: number;
  count: number;
}

function isColumn(value: unknown): value is Column {
  return typeof value === "object" && value !== null && "$column" in value;
}

function readColumn({ $column, offset, size, count }: Column, archive: Uint8Array) {
  const bytes = archive.subarray(offset, offset + size);
  switch ($column) {
    case "integers": {
      const reader = new IntegerReader(bytes);
      const values = new Float64Array(count);
      for (let row = 0; row < count; row++) values[row] = reader.next();
      return values;
    }
    case "reals":
      return new Float64Array(bytes.slice().buffer);
    case "texts":
      return new TextDecoder().decode(bytes).split("\n", count);
    case "bytes":
      return bytes;
  }
}

function fromBase64(text: string): Uint8Array {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}

export function openArchive(base64: string): Page {
  const archive = decompress(fromBase64(base64));
  const index = new TextDecoder().decode(archive.subarray(archive.lastIndexOf(0) + 1));
  return JSON.parse(index, (_, value: unknown) =>
    isColumn(value) ? readColumn(value, archive) : value,
  ) as Page;
}

// Runs the project's programs in a scratch folder.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

export const project = process.env.DRAGNET_SOURCE_DIR ?? ".";
export const scratch = mkdtempSync(join(tmpdir(), "dragnet-page-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

const corpus = join(project, "../shared/corpus/public");
export const inCorpus = (name: string) => join(corpus, name);
export const needsCorpus = { skip: !existsSync(corpus) && `${corpus} is absent` };

export function save(name: string, contents: string | Buffer): string {
  const path = join(scratch, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, contents);
  return path;
}

export function run(program: string, ...words: string[]): string {
  return execFileSync(program, words, {
    cwd: scratch,
    encoding: "utf8",
    maxBuffer: 1 << 30,
    stdio: "pipe",
  });
}

let pages = 0;

export function writePage(...words: string[]): string {
  const path = join(scratch, `page-${++pages}.html`);
  run("hp2report", ...words, "-o", path);
  return path;
}

export interface Band {
  name: string;
  location: string | null;
  peak_bytes: number;
  bytes_at_peak: number;
  byte_seconds: number;
  error_at_peak?: number;
  bytes_per_second: number;
  lag?: number;
  drag?: number;
  void?: number;
}

export interface Summary {
  peak_bytes: number;
  peak_time: number;
  allocated_bytes: number;
  top: Band[];
  leaks: Band[];
  findings: { text: string }[];
}

export function json(...words: string[]): unknown {
  return JSON.parse(run("hp2report", ...words, "--json", "--bands", "0"));
}

export const summary = (...words: string[]) => json(...words) as Summary;

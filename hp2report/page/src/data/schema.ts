// What hp2report writes into the page; `write/describe_*.cpp` is the other side. Tables are held
// column by column, times are in seconds, and an absent index is -1.

export type Numbers = Float64Array;

export const STATES = ["lag", "use", "drag", "void", "inherent"] as const;
export type State = (typeof STATES)[number];
export const WASTE: readonly State[] = ["lag", "drag", "void"];

export interface Page {
  version: string;
  runs: [Run] | [Run, Run];
  diff?: Diff;
  /** By location, as it is spelt in a band or a cost centre. */
  sources: Record<string, Excerpt>;
}

export interface Excerpt {
  first: number;
  line: number;
  lines: string[];
}

export interface Run {
  file: string;
  job: string;
  date: string;
  runtime: string;
  filters: string;
  native: boolean;
  damage: string;
  notices: string[];
  from: number;
  to: number;
  findings: Finding[];
  markers: { times: Numbers; texts: string[] };
  gauges: Gauge[];
  heap?: Heap;
  stacks?: Stacks;
  time?: TimeProfile;
  parallel?: Parallel;
}

export interface Finding {
  kind: string;
  text: string;
  advice: string;
  bands: number[];
  state?: State;
  time?: number;
}

export interface Gauge {
  name: string;
  times: Numbers;
  bytes: Numbers;
}

/** See Note [What the page holds] in `write/thinning.hpp`. */
export interface Heap {
  censuses: number;
  /** Of each column, which is one census that was kept. */
  times: Numbers;
  weights: Numbers;
  /** The significant bits of a byte count, or 0 when they are all there. */
  precision: number;
  biography: boolean;
  sampled: boolean;
  layers: Layer[];
  /** The first is the one that was asked for. */
  views: [Required<View>, ...View[]];
  /** The view whose bands the findings name. */
  culprits: string;
  /** From --bands, --sort with --reverse, and --y-axis. */
  chart: { bands?: number; top?: number[]; yAxis?: number };
}

export interface Layer {
  size: number;
  /** Coded; a plane of zeroes is left out. Without a biography, every byte is inherent. */
  planes: Partial<Record<State | "error", Uint8Array>>;
  stackOf?: Numbers;
  allocated?: Numbers;
}

export interface View {
  name: string;
  layer: number;
  /** The bands are the states. */
  byState: boolean;
  bandOf: Numbers;
  names: string[];
  locations: string[];
  details: string[];
  analysis?: Analysis;
}

/** hp2report's exact figures for a view, over the whole range. */
export interface Analysis {
  states: State[];
  peakBytes: number;
  peakTime: number;
  peakError: number;
  /** In byte-seconds. */
  waste: number;
  wasteShare: number;
  /** Trends leave out empty censuses at the start, and the teardown. */
  steadyFrom: number;
  steadyTo: number;
  leaks: number[];
  figures: {
    peak: Numbers;
    peakTime: Numbers;
    atPeak: Numbers;
    error: Numbers;
    byteSeconds: Numbers;
    trend: Numbers;
    areas: Partial<Record<State, Numbers>>;
  };
}

export interface Stacks {
  /** A parent comes before its children. */
  parent: Numbers;
  centre: Numbers;
  centres: { names: string[]; modules: string[]; locations: string[] };
}

export interface TimeProfile {
  ticks: number;
  seconds: number;
  allocated: number;
  /** Each stack's own costs. */
  stacks: { ticks: Numbers; allocated: Numbers };
  hotSpots: {
    totalTicks: number;
    totalAllocated: number;
    centre: Numbers;
    entries: Numbers;
    ticks: Numbers;
    allocated: Numbers;
    inheritedTicks: Numbers;
    inheritedAllocated: Numbers;
  };
}

export type SparkFates = Record<
  "created" | "converted" | "stolen" | "dud" | "overflowed" | "fizzled" | "collected" | "remaining",
  number
>;

export interface Capability {
  number: number;
  running: number;
  collecting: number;
  idle: number;
  sparks: SparkFates;
  /** In thousandths, for equal spans of the range. */
  runningShare: Numbers;
  collectingShare: Numbers;
}

export interface Conjunction {
  name: string;
  runs: number;
  stolen: number;
  elapsed: number;
  speedUp: number;
  barrierWait: number;
  futureWait: number;
}

export interface Parallel {
  from: number;
  to: number;
  busy: number;
  collections: number;
  longestPause: number;
  capabilities: Capability[];
  sparks: SparkFates;
  conjunctions: Conjunction[];
}

export type Compared = [before: Numbers, after: Numbers];

export interface Diff {
  findings: Finding[];
  /** Both tables come ranked by their change. */
  bands?: {
    names: string[];
    locations: string[];
    band: Compared;
    peak: Compared;
    waste: Compared;
    leaks: Compared;
  };
  costs?: { names: string[]; locations: string[]; seconds: Compared; allocated: Compared };
}

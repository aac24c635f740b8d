// Profiles in GHC's formats, written for the tests.

export interface Site {
  name: string;
  bytesAt: (census: number) => number;
  module?: string;
  type?: string;
  location?: string;
}

/** Ten censuses a second, from 0.1 s. */
export const timeOf = (census: number) => (census + 1) / 10;

export const count = (length: number) => Array.from({ length }, (_, index) => index);

export function hpFile(sites: Site[], censuses: number, job = "example"): string {
  const samples = count(censuses).map((census) => {
    const rows = sites.map(({ name, bytesAt }) => `${name}\t${bytesAt(census)}\n`);
    return `BEGIN_SAMPLE ${timeOf(census)}\n${rows.join("")}END_SAMPLE ${timeOf(census)}\n`;
  });
  const header = `JOB "${job.replaceAll('"', '""')}"\nDATE "today"\nSAMPLE_UNIT "seconds"\nVALUE_UNIT "bytes"\n`;
  return header + samples.join("");
}

const VARIABLE = 0xffff;
const EVENTS = {
  heapSize: { id: 50, size: 12 },
  marker: { id: 58, size: VARIABLE },
  profileBegin: { id: 160, size: VARIABLE },
  sampleBegin: { id: 162, size: 8 },
  sample: { id: 164, size: VARIABLE },
  sampleEnd: { id: 165, size: 8 },
  provenance: { id: 169, size: VARIABLE },
};

const word = (bytes: number, value: number) =>
  Buffer.from(value.toString(16).padStart(2 * bytes, "0"), "hex");
const text = (...parts: string[]) => Buffer.from(parts.join("\0"));

function event(kind: keyof typeof EVENTS, seconds: number, ...fields: Buffer[]): Buffer {
  const { id, size } = EVENTS[kind];
  const payload = Buffer.concat(fields);
  const length = size === VARIABLE ? [word(2, payload.length)] : [];
  return Buffer.concat([word(2, id), word(8, Math.round(seconds * 1e9)), ...length, payload]);
}

export const HEAP_SIZE = 90_000_000;

/** As `+RTS -hi -l` writes it. */
export function eventlog(
  sites: Site[],
  censuses: number,
  markers: [number, string][] = [],
): Buffer {
  const address = (site: number) => 0x400000 + 48 * site;
  const declarations = Object.values(EVENTS).flatMap(({ id, size }) => [
    text("etb", ""),
    word(2, id),
    word(2, size),
    word(8, 0),
    text("ete", ""),
  ]);
  const records = sites.map(({ name, type = "Int", module = "Main", location = "" }, site) =>
    event(
      "provenance",
      0,
      word(8, address(site)),
      text("info", "1", type, name, module, location, ""),
    ),
  );
  const samples = count(censuses).flatMap((census) => [
    event("heapSize", timeOf(census), word(4, 0), word(8, HEAP_SIZE)),
    event("sampleBegin", timeOf(census), word(8, 0)),
    ...sites.map(({ bytesAt }, site) =>
      event(
        "sample",
        timeOf(census),
        word(1, 0),
        word(8, bytesAt(census)),
        text(`0x${address(site).toString(16)}`, ""),
      ),
    ),
    event("sampleEnd", timeOf(census), word(8, 0)),
  ]);
  return Buffer.concat([
    text("hdrbhetb"),
    ...declarations,
    text("hetehdredatb"),
    event("profileBegin", 0, word(1, 0), word(8, 1e8), word(4, 8), word(7, 0)),
    ...records,
    ...markers.map(([time, label]) => event("marker", time, text(label))),
    ...samples,
    word(2, 0xffff),
  ]);
}

/** Thirty steady sites of falling size, one that spikes at 7.1 s, and a small one that leaks. */
export function serverSites(): Site[] {
  const steady = count(30).map((site): Site => ({
    name: `steady${site}`,
    module: `Part${site % 3}`,
    type: site % 2 === 0 ? "Map" : "Text",
    location: `src/Part${site % 3}.hs:${site + 1}:3-20`,
    bytesAt: (census) => Math.floor(4e6 / (site + 1)) + 800 * ((census * (site + 7)) % 13),
  }));
  return [
    ...steady,
    {
      name: "burst",
      location: "src/Burst.hs:5:1-9",
      bytesAt: (census) => (census === 70 ? 30e6 : 64),
    },
    {
      name: "sessions",
      location: "src/Sessions.hs:(12,3)-(14,20)",
      bytesAt: (census) => 4000 * (census + 1),
    },
  ];
}

export interface Call {
  name: string;
  ticks: number;
  bytes: number;
  calls?: Call[];
}

/** As `+RTS -pj` writes it, with a tick of 1 ms. */
export function timeProfile(calls: Call[]): string {
  const names = ["MAIN"];
  const totals = { total_ticks: 0, total_alloc: 0 };
  const node = ({ name, ticks, bytes, calls = [] }: Call): object => {
    if (!names.includes(name)) names.push(name);
    totals.total_ticks += ticks;
    totals.total_alloc += bytes;
    return {
      id: names.indexOf(name) + 1,
      entries: 1,
      alloc: bytes,
      ticks,
      children: calls.map(node),
    };
  };
  const profile = node({ name: "MAIN", ticks: 0, bytes: 0, calls });
  const cost_centres = names.map((label, index) => ({
    id: index + 1,
    label,
    module: "Main",
    src_loc: `Main.hs:${index + 1}:1-9`,
    is_caf: false,
  }));
  const total_time = totals.total_ticks / 1000;
  return JSON.stringify({
    program: "example",
    arguments: ["example"],
    rts_arguments: ["-pj"],
    total_time,
    ...totals,
    tick_interval: 1000,
    cost_centres,
    profile,
  });
}

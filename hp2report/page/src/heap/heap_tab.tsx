// The chart and the table of bands. The chart shows the first rows, so sorting chooses its bands.
import { useMemo } from "preact/hooks";
import { rangeOf } from "../chart/range";
import type { Heap, Run } from "../data/schema";
import type { Navigation, Place } from "../select/place";
import type { Ranking } from "../select/ranking";
import { Search } from "../widgets/controls";
import { capitalised, showCount } from "../widgets/format";
import { bandColour } from "../widgets/palette";
import { inOrder, orderOf, Table } from "../widgets/table";
import { Accuracy, optionsFor } from "./accuracy";
import { bandColumns, type Charted } from "./band_columns";
import { BandDetail } from "./band_detail";
import { bandCurves, biographyCurves, chartedBands, coloursOf, settledBands } from "./curves";
import { HeapFigure, viewTitle } from "./heap_figure";
import { sharesOf, StateFilter } from "./states";
import { useGrouping, useRanking } from "./use_ranking";

/** The bands that --sort chose, for as long as the reader has changed nothing that ranks. */
function askedFirst({ grouping, focus }: Ranking, place: Place): number[] {
  const untouched = !focus.zoomed && focus.instant === undefined && !place.sort && !place.find;
  const { heap, analysis } = grouping;
  return (untouched && analysis === heap.views[0].analysis ? heap.chart.top : undefined) ?? [];
}

export function HeapTab({ run, heap, place, go }: Navigation & { run: Run; heap: Heap }) {
  const grouping = useGrouping(heap, place);
  const settled = useMemo(() => settledBands(grouping), [grouping]);
  const ranking = useRanking(grouping, place);
  const { view } = grouping;
  const isBand = (band?: number): band is number => band !== undefined && band < view.names.length;
  const pins = useMemo(() => place.pins?.filter(isBand) ?? [], [view, place.pins?.join()]);
  const alone = place.solo ? pins : [];

  const columns = bandColumns(ranking, capitalised(viewTitle(view.name)), () => charted);
  const first = askedFirst(ranking, place);
  const usual = first.length > 0 ? "" : ranking.focus.instant === undefined ? "peak" : "at";
  const order = orderOf(columns, place, usual);
  const rows = useMemo(() => {
    const ranked = inOrder(
      ranking.bands,
      columns,
      order.key ? order : { key: "peak", reverse: false },
    );
    return (first.length > 0 ? [...new Set([...first, ...ranked])] : ranked).slice(place.other);
  }, [ranking, order.key, order.reverse, place.other]);

  const byState = alone.length === 1 && heap.biography;
  const { colours, curves } = useMemo(() => {
    const colours = coloursOf(
      view,
      alone.length > 0 ? alone : chartedBands(grouping, rows, pins),
      settled,
    );
    const curves = byState
      ? biographyCurves(grouping, alone[0] ?? 0)
      : bandCurves(grouping, colours, alone.length > 0 ? [] : rows);
    return { colours, curves };
  }, [settled, rows, pins, alone.length]);

  const togglePin = (band: number) => {
    const next = pins.includes(band) ? pins.filter((pin) => pin !== band) : [...pins, band];
    go({ pins: next, solo: place.solo && next.length > 0 });
  };
  const charted: Charted = { colours, pins, togglePin };
  const openOther = () => {
    const shown = rows.findIndex((band) => !colours.has(band));
    go({ other: (place.other ?? 0) + shown, pins: undefined });
  };
  const shares = useMemo(() => sharesOf(ranking.areas, rows), [ranking, rows]);

  return (
    <>
      <HeapFigure {...{ run, ranking, curves, alone, place, go }} onOpenOther={openOther} />
      <div class="lower">
        <section class="card listing" aria-label="Bands">
          <div class="toolbar">
            <Search place={place} go={go} what="bands" />
            <output class="hint spacer">{showCount(rows.length, "band")}</output>
            {heap.biography && (
              <StateFilter {...{ heap, view, shares, go }} chosen={grouping.states} />
            )}
          </div>
          <Table
            label="Bands"
            {...{ columns, rows, order, go }}
            selected={place.band}
            onSelect={(band) => go({ band })}
            onMark={togglePin}
          />
          {!ranking.analysed && <Accuracy heap={heap} options={optionsFor(ranking, place)} />}
        </section>
        {isBand(place.band) && (
          <BandDetail
            {...{ run, ranking, ...rangeOf(run, ranking.focus.zoomed ? place : {}) }}
            band={place.band}
            colour={colours.get(place.band) ?? bandColour(0)}
            repeated={alone.join() === String(place.band)}
            onClose={() => go({ band: undefined })}
          />
        )}
      </div>
    </>
  );
}

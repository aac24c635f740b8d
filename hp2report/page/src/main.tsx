import { render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { DiffPage } from "./app/diff_page";
import { RunPage } from "./app/run_page";
import { openArchive } from "./data/archive";
import type { Page } from "./data/schema";
import { useNavigation } from "./select/place";
import { Sources } from "./widgets/detail";
import { Theme } from "./widgets/hooks";

const prefersDark = matchMedia("(prefers-color-scheme: dark)");

function useTheme(chosen?: string) {
  const [systemDark, setSystemDark] = useState(prefersDark.matches);
  useEffect(
    () => prefersDark.addEventListener("change", ({ matches }) => setSystemDark(matches)),
    [],
  );
  const theme = chosen === "dark" || (chosen !== "light" && systemDark) ? "dark" : "light";
  // Set while rendering, since the charts read their colours before any effect of this component.
  document.documentElement.dataset.theme = theme;
  return theme;
}

function App({ page: { runs, diff, sources, version } }: { page: Page }) {
  const navigation = useNavigation();
  return (
    <Theme.Provider value={useTheme(navigation.place.theme)}>
      <Sources.Provider value={sources}>
        {diff && runs.length === 2 ? (
          <DiffPage {...{ runs, diff, version }} {...navigation} />
        ) : (
          <RunPage run={runs[0]} version={version} {...navigation} />
        )}
      </Sources.Provider>
    </Theme.Provider>
  );
}

function searchOnSlash(event: KeyboardEvent) {
  const search = document.querySelector<HTMLInputElement>(".search");
  if (event.key !== "/" || !search || event.target === search) return;
  event.preventDefault();
  search.focus();
}

const root = document.getElementById("app");
if (root) {
  const page = openArchive(document.getElementById("archive")?.textContent ?? "");
  document.title = `${page.runs.map(({ file }) => file).join(" → ")} · Dragnet`;
  addEventListener("keydown", searchOnSlash);
  root.replaceChildren();
  render(<App page={page} />, root);
}

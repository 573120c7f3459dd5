#!/usr/bin/env bash
# Steps through the page of a scenario in headless Chromium, as a reader would.
set -euo pipefail
source_folder=$1
build_folder=$2
browser=$(command -v chromium || command -v chromium-browser) || exit 77
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$build_folder/dmebench" trace --scenario "$source_folder/jobs/scenarios/centralized.scenario" --out "$scratch/page.html"
if grep -E '(src|href)=|url\(|@import' "$scratch/page.html"; then
  echo "the page refers to another file" >&2
  exit 1
fi

cat >>"$scratch/page.html" <<'PAGE'
<script>
const seen = [];
const find = (selector) => document.querySelector(selector);
const look = () => seen.push([
  find("#counter").textContent,
  find("#now").textContent,
  [...find("#states").rows].map((row) => [...row.cells].map((cell) => cell.textContent).join(" ").trim()).join(", "),
  `${document.querySelectorAll("td.changed").length} changed`,
  `${document.querySelectorAll(".arrow:not(.later)").length} arrows`,
].join(" | "));
const press = (key) => document.dispatchEvent(new KeyboardEvent("keydown", {key}));
look();
find("#next").click();
look();
press("End");
press("ArrowRight");
look();
find("#steps").children[3].click();
press("ArrowLeft");
look();
find("#first").click();
find("#back").click();
look();
document.body.textContent = `\n${seen.join("\n")}\n`;
</script>
PAGE

options=(--headless --disable-gpu --disable-background-networking --disable-component-update --no-first-run
  "--host-resolver-rules=MAP * ~NOTFOUND" "--user-data-dir=$scratch/profile")
if ((EUID == 0)); then options+=(--no-sandbox); fi
timeout 120 "$browser" "${options[@]}" --dump-dom "file://$scratch/page.html#4" 2>"$scratch/log" >"$scratch/dom" ||
  { cat "$scratch/log" >&2; exit 1; }

diff - <(grep '^step ' "$scratch/dom") <<'EXPECTED'
step 4 of 10 | site 2 requests; sends Request to site 0 | holder queue, site 0 idle 1 [], site 1 critical section none [], site 2 waiting none [] | 0 changed | 3 arrows
step 5 of 10 | site 0 receives Request from site 2 | holder queue, site 0 idle 1 [2], site 1 critical section none [], site 2 waiting none [] | 1 changed | 3 arrows
step 10 of 10 | site 0 receives Release from site 2 | holder queue, site 0 idle none [], site 1 idle none [], site 2 idle none [] | 1 changed | 6 arrows
step 2 of 10 | site 0 receives Request from site 1; sends Grant to site 1 | holder queue, site 0 idle 1 [], site 1 waiting none [], site 2 idle none [] | 1 changed | 2 arrows
step 0 of 10 | The beginning | holder queue, site 0 idle none [], site 1 idle none [], site 2 idle none [] | 0 changed | 0 arrows
EXPECTED

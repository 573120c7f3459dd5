#!/usr/bin/env bash
# Opens a report in headless Chromium with no network, and compiles its LaTeX, with a name that is awkward in each.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"
needs gnuplot chromium pdflatex pdftotext

# shellcheck disable=SC2016  # none of it may ever be expanded
name='<b id="x">&amp;'\''`touch ran`@a_$1%#{^~\relax}é'
in_json=${name//\\/\\\\}
in_json=${in_json//\"/\\\"}
"$dmebench" mutex --engine sim -a raymond,centralized -n 2,4,8 --load low,high,1000/s,9000/s --repetitions 6 --entries 50 \
  --format json >plain.json
results=$(<plain.json)
echo "${results//raymond/"$in_json"}" >named.json
inputs=(named.json "$source_dir/tests/data/format-1.json")

"$dmebench" report "${inputs[@]}" --out "the page.html" >/dev/null 2>errors.txt
expect "messages" "dmebench: the report is the page.html" "$(<errors.txt)"
[[ -z $(find . -name ran) ]] || fail "gnuplot ran a command from a name"
plots=$(find "the page-plots" -name '*.gp' | wc -l)
for kind in svg pdf csv; do expect "$kind files" "$plots" "$(find "the page-plots" -name "*.$kind" -size +0 | wc -l)"; done
pdftotext "the page-plots/run1-throughput-per-s-high.pdf" - | grep -F 'touch ran' >/dev/null || fail "the PDF lacks the name"

# The page forbids scripts, so a second page looks into it.
cat >probe.html <<END
<meta charset=utf-8><iframe src="the page.html" width=1200></iframe>
<script>
onload = () => {
  const page = frames[0].document;
  const all = (selector) => [...page.querySelectorAll(selector)];
  const named = (selector) => all(selector).some((element) => element.textContent.trim() === "$in_json");
  document.body.textContent = "\n" + [
    "sections " + all("section").map((section) => section.id),
    "plots " + all("figure svg").filter((svg) => svg.getBBox().width > 100 && svg.clientHeight > 100).length,
    "named " + [named("td"), named("svg text")],
    "foreign " + all("#x, script, [src], link, [href]:not([href^='#'])").length,
    "dead links " + all("nav a").filter((link) => !page.querySelector(link.hash)).length,
    "overflow " + (page.documentElement.scrollWidth > 1200),
  ].map((line) => "seen " + line + "\n").join("");
};
</script>
END
options=(--headless --disable-gpu --disable-background-networking --disable-component-update --no-first-run
  --allow-file-access-from-files "--host-resolver-rules=MAP * ~NOTFOUND" "--user-data-dir=$scratch/profile")
if ((EUID == 0)); then options+=(--no-sandbox); fi
timeout 120 chromium "${options[@]}" --dump-dom "file://$scratch/probe.html" >dom.txt 2>chromium.log || fail "$(<chromium.log)"
diff - <(sed -n 's/^seen //p' dom.txt) <<END
sections answer,theory,scaling,load,faults,mutex,deadlock,provenance
plots $plots
named true,true
foreign 0
dead links 0
overflow false
END

"$dmebench" report "${inputs[@]}" --format latex >tables.tex
"$dmebench" compare named.json named.json --format latex >>tables.tex
printf '%s\n' '\documentclass{article}\begin{document}\input{tables}\end{document}' >paper.tex
pdflatex -halt-on-error -interaction=nonstopmode paper.tex >latex.log || fail "$(tail -20 latex.log)"
! grep "Overfull .vbox" latex.log || fail "a table runs off the foot of the page"
pdftotext paper.pdf - | grep -F 'relax' >/dev/null || fail "LaTeX took part of a name for a command"

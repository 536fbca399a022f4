// The address holds the step, so that a reload, a shared link and Back all show the same one.
const ways = { Home: () => 0, ArrowLeft: (at) => at - 1, ArrowRight: (at) => at + 1, End: () => Infinity };
const stories = new Map();
let current = null;

async function unpacked(article) {
  const bytes = Uint8Array.from(atob(article.dataset.story), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function show(wanted) {
  const { panels, steps } = stories.get(current);
  const last = steps.length - 1;
  const at = Math.max(0, Math.min(wanted, last));
  const [stage, places] = steps[at];
  const find = (selector) => current.querySelector(selector);
  find("input").value = at;
  find(".step h2").textContent = (at ? `Step ${at} of ${last}` : "The start") + (stage && `, ${stage}`);
  find(".said").innerHTML = find(`details li[value="${at}"] a`)?.innerHTML ?? "";
  find(".sheet").innerHTML = places.map((place) => panels[place]).join("");
  for (const end of ["x1", "x2"]) find(".now")?.setAttribute(end, `${(100 * at) / (last || 1)}%`);
  find("nav").hidden = false;
  return at;
}

function go(wanted) {
  history.replaceState(null, "", `#${current.dataset.prefix}${show(wanted)}`);
}

async function followAddress() {
  const [, id, step] = location.hash.match(/^#?(match-\d+)?\/?(\d+)?$/) ?? [];
  const article = id ? document.getElementById(id) : document.querySelector("article:not(.pairing)");
  if (article && !stories.has(article)) stories.set(article, await unpacked(article));
  current?.classList.remove("shown");
  current = article;
  current?.classList.add("shown");
  if (current) show(Number(step ?? 0));
}

const stepNow = () => current.querySelector("input").valueAsNumber;

document.addEventListener("input", () => go(stepNow()));
document.addEventListener("click", (event) => {
  const chart = event.target.closest(".chart");
  if (event.target.dataset.go) go(ways[event.target.dataset.go](stepNow()));
  if (event.target.closest("ol a")) current.scrollIntoView();
  if (chart) {
    const { left, width } = chart.getBoundingClientRect();
    go(Math.round(((event.clientX - left) / width) * current.querySelector("input").max));
  }
});
document.addEventListener("keydown", (event) => {
  const isForTheBrowser = event.altKey || event.ctrlKey || event.metaKey;
  if (!current || !(event.key in ways) || isForTheBrowser) return;
  event.preventDefault();
  go(ways[event.key](stepNow()));
});
window.addEventListener("hashchange", followAddress);
followAddress();

const steps = document.querySelectorAll(".step");
const slider = document.querySelector("input");
const marker = document.getElementById("now");
const last = steps.length - 1;
const ways = { Home: () => 0, ArrowLeft: (at) => at - 1, ArrowRight: (at) => at + 1, End: () => last };

function show(wanted) {
  slider.value = wanted; // The slider keeps it in range.
  const at = slider.valueAsNumber;
  steps.forEach((step, number) => (step.hidden = number !== at));
  for (const end of ["x1", "x2"]) marker?.setAttribute(end, `${(100 * at) / (last || 1)}%`);
}

const go = (way) => show(ways[way](slider.valueAsNumber));

slider.addEventListener("input", () => show(slider.valueAsNumber));
for (const button of document.querySelectorAll("button")) {
  button.addEventListener("click", () => go(button.dataset.go));
}
document.addEventListener("keydown", (event) => {
  const isForTheBrowser = event.altKey || event.ctrlKey || event.metaKey;
  if (!(event.key in ways) || isForTheBrowser || event.target.matches(".scrolls")) return;
  event.preventDefault();
  go(event.key);
});
document.querySelector("nav").hidden = false;
show(0);

// Light or dark as the system has it, until the reader chooses. Charts follow.
"use strict";
const systemDark = matchMedia("(prefers-color-scheme: dark)");
const repaints = [];
let chosenTheme = storage.read("theme");
const isDark = () => (chosenTheme ? chosenTheme === "dark" : systemDark.matches);

function applyTheme() {
  document.documentElement.style.colorScheme = chosenTheme ?? "";
  byId("theme").setAttribute("aria-pressed", isDark());
  repaints.forEach((repaint) => repaint());
}

/** A colour of the style sheet as it is now, which a canvas cannot look up itself. */
function colour(name) {
  const probe = document.body.appendChild(el("span", { style: `color:var(--${name})` }));
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

/** `optionOf` is asked again whenever the theme changes. */
function drawChart(node, description, optionOf) {
  const chart = echarts.init(node);
  function repaint() {
    const [soft, line, ink] = ["soft", "line", "ink"].map(colour);
    const axis = { axisLabel: { color: soft }, nameTextStyle: { color: soft }, axisLine: { lineStyle: { color: soft } }, splitLine: { lineStyle: { color: line } } };
    const option = optionOf();
    chart.setOption({
      animation: false,
      textStyle: { fontFamily: getComputedStyle(node).fontFamily },
      aria: { enabled: true, label: { description } },
      ...option,
      legend: { show: false, ...option.legend, textStyle: { ...option.legend?.textStyle, color: ink }, inactiveColor: line, pageTextStyle: { color: soft } },
      tooltip: { confine: true, className: "tip", backgroundColor: colour("card"), borderColor: soft, textStyle: { color: ink }, ...option.tooltip },
    }, true);
    chart.setOption({ xAxis: [option.xAxis].flat().map(() => axis), yAxis: axis });
  }
  repaint();
  repaints.push(repaint);
  new ResizeObserver(() => node.clientWidth && chart.resize()).observe(node);
  return chart;
}

byId("theme").addEventListener("click", () => {
  const wanted = isDark() ? "light" : "dark";
  chosenTheme = (wanted === "dark") === systemDark.matches ? null : wanted;
  storage.write("theme", chosenTheme);
  applyTheme();
});
systemDark.addEventListener("change", applyTheme);
applyTheme();

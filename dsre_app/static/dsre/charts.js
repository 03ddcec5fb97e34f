// Draws each element that carries a Plotly figure, in the colours of the page around it.

function draw(element) {
  const { data, layout } = JSON.parse(element.dataset.figure);
  const { color, fontFamily } = getComputedStyle(element);
  const axis = { gridcolor: "#8884", zeroline: false, automargin: true };
  const template = {
    layout: {
      paper_bgcolor: "transparent",
      plot_bgcolor: "transparent",
      font: { color, family: fontFamily },
      title: { font: { size: 15 } },
      margin: { t: 40, r: 20, b: 40, l: 50 },
      xaxis: axis,
      yaxis: axis,
    },
  };
  // By default a button would upload the chart to Plotly's servers.
  const config = { responsive: true, displaylogo: false, showSendToCloud: false, typesetMath: false };
  Plotly.newPlot(element, data, { ...layout, template }, config);
}

function drawNew() {
  document.querySelectorAll("[data-figure]:not(.js-plotly-plot)").forEach(draw);
}

drawNew();
document.addEventListener("htmx:afterSettle", drawNew);
document.addEventListener("htmx:beforeCleanupElement", ({ target }) => {
  if (target.matches?.(".js-plotly-plot")) Plotly.purge(target);
});

// The large view and the slideshow. Without this script, a photo's link still opens the picture.
"use strict";

const SLIDE_MILLISECONDS = 5000;
const SWIPE_PIXELS = 50;
const RING_MARGIN = 0.25;  // of a face's size, on each side

const byId = (id) => document.getElementById(id);
const figures = Array.from(document.querySelectorAll("figure"));
const viewer = byId("viewer"), picture = byId("picture"), ring = byId("ring"), play = byId("play");
const addressOf = (figure) => figure.querySelector("a").href;
let current = -1, timer = null, touchStart = null;

function show(index) {
  current = (index + figures.length) % figures.length;
  const figure = figures[current], place = byId("place");
  picture.src = byId("save").href = addressOf(figure);
  picture.alt = figure.querySelector("img").alt;
  place.textContent = place.dataset.text.replace("{number}", current + 1).replace("{count}", figures.length);
  byId("words").textContent = "";
  for (const line of figure.querySelector("figcaption").children) byId("words").append(line.cloneNode(true));
  ring.hidden = true;
  new Image().src = addressOf(figures[(current + 1) % figures.length]);
  setPlaying(timer !== null);
}

function setPlaying(on) {
  clearTimeout(timer);
  timer = on ? setTimeout(() => show(current + 1), SLIDE_MILLISECONDS) : null;
  play.textContent = on ? play.dataset.pause : play.dataset.play;
}

function setOpen(on) {
  viewer.hidden = !on;
  document.body.classList.toggle("viewing", on);
  for (const part of document.body.children) part.inert = on && part !== viewer;
  if (on) return byId("later").focus({ preventScroll: true });
  setPlaying(false);
  if (current >= 0) figures[current].querySelector("a").focus();
}

// The view is a step in the browser's history, so that Back closes it and stays in the album.
function openAt(index) {
  history.pushState({ index }, "");
  setOpen(true);
  show(index);
}

function followHistory() {
  setOpen(Boolean(history.state));
  if (history.state) show(history.state.index);
}

function pointOut(event) {
  const box = event.target.dataset.box;
  ring.hidden = !box;
  if (!box) return;
  const [left, top, width, height] = box.split(" ").map(Number);
  const scale = Math.min(picture.width / picture.naturalWidth, picture.height / picture.naturalHeight);
  const across = picture.naturalWidth * scale, down = picture.naturalHeight * scale;
  ring.style.left = (picture.width - across) / 2 + (left - width * RING_MARGIN) * across + "px";
  ring.style.top = (picture.height - down) / 2 + (top - height * RING_MARGIN) * down + "px";
  ring.style.width = width * (1 + 2 * RING_MARGIN) * across + "px";
  ring.style.height = height * (1 + 2 * RING_MARGIN) * down + "px";
}

figures.forEach((figure, index) => {
  figure.querySelector("a").onclick = (event) => {
    event.preventDefault();
    openAt(index);
  };
});
if (byId("start")) {
  byId("start").hidden = false;
  byId("start").onclick = () => {
    openAt(0);
    setPlaying(true);
  };
}
byId("earlier").onclick = () => show(current - 1);
byId("later").onclick = () => show(current + 1);
byId("close").onclick = () => history.back();
play.onclick = () => setPlaying(timer === null);
byId("words").onmouseover = pointOut;
byId("words").addEventListener("focusin", pointOut);
byId("words").onmouseleave = () => (ring.hidden = true);
byId("words").onclick = () => history.replaceState({ index: current }, "");

byId("stage").addEventListener("touchstart", (event) => {
  touchStart = event.touches.length === 1 ? event.touches[0].clientX : null;
}, { passive: true });
byId("stage").addEventListener("touchend", (event) => {
  const moved = touchStart === null ? 0 : event.changedTouches[0].clientX - touchStart;
  if (Math.abs(moved) > SWIPE_PIXELS) show(current - Math.sign(moved));
});
document.onkeydown = (event) => {
  if (viewer.hidden || event.altKey || event.metaKey) return;
  if (event.key === "ArrowLeft") show(current - 1);
  if (event.key === "ArrowRight") show(current + 1);
  if (event.key === "Escape") history.back();
};
window.onpopstate = followHistory;
followHistory();

// The large view and the slideshow.

const SLIDE_MILLISECONDS = 5000;
const RING_MARGIN = 0.25;  // of a face's size, on each side
const VIDEO_TYPE = 'video/mp4; codecs="avc1.42E01E"';

const viewer = byId("viewer"), stage = byId("stage"), frame = byId("frame");
const resetZoom = watchGestures(stage, frame, step, () => setPlaying(false));
const fileName = (photo) => decodeURIComponent(photo.file.split("/").pop());
let shown = null;  // the route, with the photos that it steps through
let isPlaying = false, wantsSlideshow = false, isLoaded = false, timer = null, wakeLock = null;

function showPhoto(route) {
  const { photo, person, isGrowing } = route, isSameRow = shown && shown.person === person && shown.isGrowing === isGrowing;
  const photos = isSameRow ? shown.photos : isGrowing ? growingPhotos(person) : photosOf(person), index = photos.indexOf(photo);
  const faces = peopleIn(photo);
  shown = { ...route, photos };
  byId("count").textContent = fill(TEXT.count, { number: index + 1, count: photos.length });
  byId("caption").textContent = photo.caption || "";
  byId("date").textContent = [photo.date, isGrowing && person.years[index].age].filter(Boolean).join(" · ");
  byId("names").textContent = "";
  byId("names").append(...faces.map(nameButton));
  Object.assign(byId("save"), { href: photo.file, download: fileName(photo) });
  say("");
  expandWords(false);
  showMedia(photo);
  pointOut(isGrowing ? faces.find((face) => face.person === person) : null);
  if (!viewer.contains(document.activeElement)) viewer.focus();
  const following = photos[(index + 1) % photos.length];
  new Image().src = following.poster || following.file;
}

// Always a new element, so that the last photo never stays under this one's names. Its small picture stands in.
function showMedia(photo) {
  const media = photo.seconds
    ? element("video", { controls: true, playsInline: true, preload: "metadata", poster: photo.poster })
    : element("img", { alt: describe(photo), draggable: false });
  const finished = (message) => () => {
    if (!media.isConnected) return;
    media.hidden = Boolean(message);
    if (message) say(message);
    isLoaded = true;
    setPlaying(isPlaying);
  };
  media.onload = media.onloadedmetadata = finished("");
  // Some Linux systems come without a decoder for H.264.
  media.onerror = finished(photo.seconds && !media.canPlayType(VIDEO_TYPE) ? TEXT.noVideo : TEXT.missing);
  media.onended = () => isPlaying && step(1);
  // A video's own button pauses the slideshow too.
  media.onpause = () => media.isConnected && media.paused && !media.ended && !media.seeking && setPlaying(false);
  Object.assign(media, { id: "picture", src: photo.file });
  isLoaded = false;
  frame.textContent = "";
  frame.append(media, element("div", { id: "ring", hidden: true }));
  frame.style.backgroundImage = `url("${photo.small}")`;
  fitFrame();
  setPlaying(isPlaying);
}

function fitFrame() {
  if (!shown) return;
  const width = Math.min(stage.clientWidth, stage.clientHeight * shown.photo.shape);
  Object.assign(frame.style, { width: width + "px", height: width / shown.photo.shape + "px" });
  resetZoom();
}

// Names and a caption that do not fit fade out, and a button shows them whole.
function expandWords(isExpanded) {
  viewer.classList.toggle("expanded", isExpanded);
  const parts = [byId("names"), byId("caption")], isCut = (part) => part.scrollHeight > part.clientHeight + 1;
  byId("expand").hidden = !isExpanded && !parts.some(isCut);
  byId("expand").textContent = isExpanded ? TEXT.less : TEXT.more;
  byId("expand").setAttribute("aria-expanded", isExpanded);
  for (const part of parts) part.classList.toggle("cut", isCut(part));
}

function say(message) {
  Object.assign(byId("message"), { textContent: message, hidden: !message });
}

function nameButton(face) {
  const button = element("button", { className: "name", dir: "auto", face }, face.person.name);
  button.onclick = () => {
    setPlaying(false);
    resetZoom();
    pointOut(button.getAttribute("aria-pressed") === "true" ? null : face);
  };
  button.onpointerenter = (event) => event.pointerType === "mouse" && drawRing(face);
  button.onpointerleave = () => drawRing((byId("names").querySelector("[aria-pressed=true]") || {}).face);
  return button;
}

// Rings the face, and offers the way to that person's page.
function pointOut(face) {
  for (const button of byId("names").children) button.setAttribute("aria-pressed", button.face === face);
  drawRing(face);
  byId("more").hidden = !face || (shown.isGrowing && face.person === shown.person);
  if (!face) return;
  byId("more").classList.toggle("above", face.box[1] + face.box[3] / 2 > 0.6);
  Object.assign(byId("more"), { href: addressOf(face.person), textContent: fill(TEXT.photosOf, face.person) });
}

function drawRing(face) {
  const ring = byId("ring");
  if (!ring || (ring.hidden = !face || !face.box.length)) return;
  const [left, top, width, height] = face.box, percent = (fraction) => fraction * 100 + "%";
  Object.assign(ring.style, {
    left: percent(left - width * RING_MARGIN),
    top: percent(top - height * RING_MARGIN),
    width: percent(width * (1 + 2 * RING_MARGIN)),
    height: percent(height * (1 + 2 * RING_MARGIN)),
  });
}

function step(by) {
  const { photo, person, photos, isGrowing } = shown;
  replaceAddress(addressOf(person, photos[(photos.indexOf(photo) + by + photos.length) % photos.length], isGrowing));
}

// A photo gets its full time once it has loaded, and a video plays to its end.
function setPlaying(on) {
  const video = frame.querySelector("video:not([hidden])"), wait = () => (timer = setTimeout(step, SLIDE_MILLISECONDS, 1));
  clearTimeout(timer);
  if (video && isPlaying && !on) video.pause();
  if (on) resetZoom();
  isPlaying = on;
  keepAwake();
  byId("play").textContent = on ? TEXT.pause : TEXT.play;
  if (!on || !isLoaded) return;
  if (video) video.play().catch((error) => error.name === "NotAllowedError" && wait());
  else wait();
}

// Nobody touches a phone during a slideshow, so it would go dark. A page that is hidden loses its lock.
function keepAwake() {
  const isWanted = isPlaying && !document.hidden;
  if (!navigator.wakeLock || isWanted === Boolean(wakeLock)) return;
  if (wakeLock) wakeLock.then((lock) => lock && lock.release());
  wakeLock = isWanted && navigator.wakeLock.request("screen").catch(() => null);
}

function openViewer(route) {
  const wasOpen = !viewer.hidden;
  viewer.hidden = false;
  byId("page").inert = true;
  document.documentElement.classList.add("viewing");
  showPhoto(route);
  if (!wasOpen) setPlaying(wantsSlideshow);
  wantsSlideshow = false;
}

// Returns what was shown.
function closeViewer() {
  const last = shown;
  setPlaying(false);
  shown = null;
  frame.textContent = "";
  viewer.hidden = true;
  byId("page").inert = false;
  document.documentElement.classList.remove("viewing");
  return last;
}

// A page on a disk may not download the files beside it, so each photo also comes as a script that calls this.
function savePhoto(id, withoutVowels) {
  const base64 = withoutVowels.replace(/[^\w+/=]/g, (mark) => "AEIOUYaeiouy"["!#$%&()*,-:;".indexOf(mark)]);
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes], { type: "image/jpeg" }));
  element("a", { href, download: fileName(photosById.get(id)) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

byId("save").onclick = (event) => {
  if (location.protocol.startsWith("http")) return;
  event.preventDefault();
  const { script, file } = shown.photo, tellWhere = () => say(fill(TEXT.onDisk, { path: decodeURIComponent(file) }));
  if (script) document.head.append(element("script", { src: script, onerror: tellWhere }));
  else tellWhere();
};
byId("message").onclick = () => say("");
byId("previous").onclick = () => step(-1);
byId("next").onclick = () => step(1);
byId("play").onclick = () => setPlaying(!isPlaying);
byId("close").onclick = () => leavePhoto();
byId("expand").onclick = () => {
  setPlaying(false);
  expandWords(!viewer.classList.contains("expanded"));
};
asShareButton(byId("share"));
document.addEventListener("visibilitychange", keepAwake);
addEventListener("resize", () => shown && expandWords(viewer.classList.contains("expanded")));
if (window.ResizeObserver) new ResizeObserver(fitFrame).observe(stage);

// Space presses a button that has the focus, but for the arrows, where it pauses. It is caught on its way down,
// before a video's own controls have it.
const isPress = (event) => event.key === " " && event.target.matches("button:not(.arrow), a");
addEventListener("keydown", (event) => {
  if (!shown || event.altKey || event.ctrlKey || event.metaKey || isPress(event)) return;
  const video = frame.querySelector("video");
  const action = {
    ArrowLeft: () => step(-1),
    ArrowRight: () => step(1),
    Escape: leavePhoto,
    " ": () => (video && !isPlaying ? (video.paused ? video.play() : video.pause()) : setPlaying(!isPlaying)),
  }[event.key];
  if (!action) return;
  event.preventDefault();
  event.stopPropagation();
  if (!event.repeat || event.key.startsWith("Arrow")) action();
}, true);
addEventListener("keyup", (event) => shown && event.key === " " && !isPress(event) && event.preventDefault(), true);

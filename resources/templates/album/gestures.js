// Swiping, zooming and panning on the large photo.

const SWIPE_PIXELS = 50, TAP_PIXELS = 10, DOUBLE_TAP_MILLISECONDS = 350;
const TAP_ZOOM = 2.5, MOST_ZOOM = 6;

function watchGestures(stage, frame, onSwipe, onZoom) {
  const pointers = new Map();
  let zoom = 1, x = 0, y = 0;  // the frame's middle, from the stage's
  let start = null, lastTap = -Infinity;

  const isPageZoomed = () => Boolean(window.visualViewport) && visualViewport.scale > 1.01;

  function apply() {
    const within = (shift, size, room) => {
      const most = Math.max(0, (size * zoom - room) / 2);
      return Math.max(-most, Math.min(most, shift));
    };
    x = within(x, frame.offsetWidth, stage.clientWidth);
    y = within(y, frame.offsetHeight, stage.clientHeight);
    frame.style.transform = zoom > 1 ? `translate(${x}px, ${y}px) scale(${zoom})` : "";
    stage.classList.toggle("zoomed", zoom > 1);
  }

  // What lies under the point stays there.
  function zoomAt(wanted, pointX, pointY) {
    const area = stage.getBoundingClientRect(), next = Math.max(1, Math.min(MOST_ZOOM, wanted));
    const acrossFromMiddle = pointX - area.left - area.width / 2, downFromMiddle = pointY - area.top - area.height / 2;
    x = acrossFromMiddle - (acrossFromMiddle - x) * next / zoom;
    y = downFromMiddle - (downFromMiddle - y) * next / zoom;
    zoom = next;
    apply();
    if (zoom > 1) onZoom();
  }

  stage.addEventListener("pointerdown", (event) => {
    if (event.button || event.target.closest("a")) return;
    if (event.isPrimary) pointers.clear();
    pointers.set(event.pointerId, event);
    // The lower part of a video is its controls, where a drag seeks.
    const isSeeking = event.target.tagName === "VIDEO" && event.offsetY > event.target.clientHeight - 72;
    start = pointers.size === 1 && !isSeeking ? event : null;
  });

  window.addEventListener("pointermove", (event) => {
    const before = pointers.get(event.pointerId);
    if (!before || frame.querySelector("video")) return;
    pointers.set(event.pointerId, event);
    const other = [...pointers.values()].find((pointer) => pointer !== event);
    if (other) {
      const distance = (pointer) => Math.hypot(pointer.clientX - other.clientX, pointer.clientY - other.clientY) || 1;
      const [middleX, middleY] = ["clientX", "clientY"].map((axis) => (event[axis] + other[axis]) / 2);
      zoomAt(zoom * distance(event) / distance(before), middleX, middleY);
    } else {
      x += event.clientX - before.clientX;
      y += event.clientY - before.clientY;
      apply();
    }
  });

  window.addEventListener("pointerup", (event) => {
    if (!pointers.delete(event.pointerId) || !start) return;
    const across = event.clientX - start.clientX, down = event.clientY - start.clientY;
    if (Math.hypot(across, down) < TAP_PIXELS && !frame.querySelector("video")) {
      const isSecond = event.timeStamp - lastTap < DOUBLE_TAP_MILLISECONDS;
      lastTap = isSecond ? -Infinity : event.timeStamp;
      if (isSecond) zoomAt(zoom > 1 ? 1 : TAP_ZOOM, event.clientX, event.clientY);
    } else if (zoom === 1 && !isPageZoomed() && Math.abs(across) > Math.max(SWIPE_PIXELS, 2 * Math.abs(down))) {
      onSwipe(-Math.sign(across));
    }
  });
  window.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));

  stage.addEventListener("wheel", (event) => {
    event.preventDefault();
    if (!frame.querySelector("video")) zoomAt(zoom * Math.exp(-event.deltaY / 400), event.clientX, event.clientY);
  }, { passive: false });

  // Someone who has zoomed the whole page needs the browser's own panning.
  if (window.visualViewport) visualViewport.onresize = () => (stage.style.touchAction = isPageZoomed() ? "auto" : "");

  return function resetZoom() {
    zoom = 1;
    apply();
  };
}

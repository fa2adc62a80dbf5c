// Each step of the history remembers its place on the page. A place is a photo and its height on the screen,
// since a block's height is only a guess until its tiles are made.

const SAVE_MILLISECONDS = 150;  // after scrolling; Safari limits how often the history may be written
let saving = null, followed = null;

function savePlace() {
  clearTimeout(saving);
  saving = null;
  if (shown || location.hash !== followed) return;  // Back changes the step a moment before the page
  const isBelowTop = (each) => each.getBoundingClientRect().bottom > 0;
  const block = blocks.find(isBelowTop), place = { top: -scrollY, isUnfolded: !document.querySelector(".everyone") };
  if (block && scrollY && block.getBoundingClientRect().top < innerHeight) {
    fillBlock(block);
    const index = Math.max(0, [...block.children].findIndex(isBelowTop));
    Object.assign(place, { photo: block.photos[index].id, top: block.children[index].getBoundingClientRect().top });
  }
  history.replaceState({ ...history.state, place }, "");
}

function restorePlace({ photo, top, isUnfolded }) {
  if (isUnfolded && document.querySelector(".everyone")) document.querySelector(".everyone").click();
  const link = tileOf(photosById.get(photo));
  if (link) scrollSoThat(link, top);
  else scrollTo(0, photo ? 0 : -top);
}

// The blocks around it are filled first, or they would push it away a moment later.
function scrollSoThat(target, top) {
  const isWaiting = (block) => {
    const area = block.getBoundingClientRect();
    return !block.firstChild && area.bottom > -NEAR_PIXELS && area.top < innerHeight + NEAR_PIXELS;
  };
  for (;;) {
    scrollBy(0, target.getBoundingClientRect().top - top);
    const block = blocks.find(isWaiting);
    if (!block) return;
    fillBlock(block);
  }
}

function goToYear(year) {
  const link = tileOf(blocks.flatMap((block) => block.photos).find((photo) => photo.year === year));
  if (!link) return;
  const section = link.closest("section");
  scrollSoThat(section.querySelector(".tile") === link ? section : link, 0);
  link.focus({ preventScroll: true });
}

// After the large view, to the photo or the face that it showed last.
function returnTo({ photo, person, isGrowing }) {
  const link = isGrowing ? document.querySelector(`a[href="${addressOf(person, photo, true)}"]`) : tileOf(photo);
  if (!link) return;
  const { top, bottom, height } = link.getBoundingClientRect();
  if (bottom < height / 2 || top > innerHeight - height / 2) scrollSoThat(link, (innerHeight - height) / 2);
  link.focus({ preventScroll: true });
}

addEventListener("scroll", () => {
  clearTimeout(saving);
  saving = setTimeout(savePlace, SAVE_MILLISECONDS);
});
addEventListener("click", savePlace, true);

// Turning a phone lays the tiles out anew, and not every browser keeps the place by itself.
let pageWidth = document.documentElement.clientWidth;
addEventListener("resize", () => {
  const width = document.documentElement.clientWidth, place = history.state && history.state.place;
  if (width !== pageWidth && !shown && place && place.photo) restorePlace(place);
  pageWidth = width;
});

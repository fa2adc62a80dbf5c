// Every page and photo has an address: #/, #/tree, #/year/2015, #/photo/12 and #/person/3, which may go on with
// /year/2015, /photo/12 or /growing/photo/12.

const ADDRESS = /^#?(\/tree)?(?:\/person\/(\d+))?(?:\/year\/(\d+))?(\/growing)?(?:\/photo\/(\d+))?/;
let pageAddress = null;  // of the page that is drawn, also while a photo covers it

function currentRoute() {
  const [, tree, personId, year, growing, photoId] = ADDRESS.exec(location.hash);
  // A link that was sent may be to a version of the shot for which another stands now.
  const photo = photosById.get(Number(photoId)) || photosById.get(ALBUM.versions[photoId]);
  const person = peopleById.get(Number(personId)), isTheirs = person && (!photo || photosOf(person).includes(photo));
  return {
    isTree: Boolean(tree && ALBUM.tree),
    person: isTheirs ? person : undefined,
    photo,
    year: Number(year),
    isGrowing: Boolean(growing && isTheirs && growingPhotos(person).includes(photo)),
    isGone: Boolean(photoId ? !photo : personId && !person),
  };
}

function followAddress() {
  clearTimeout(saving);
  followed = location.hash;
  const route = currentRoute(), address = route.isTree ? "#/tree" : addressOf(route.person);
  const isNewPage = address !== pageAddress || route.isGone, wasViewing = Boolean(shown);
  const closed = route.photo ? null : closeViewer();
  // Opening a photo from its page adds one step to the history, which closing takes back.
  if (!history.state) history.replaceState({ hasPageBefore: Boolean(route.photo) && !isNewPage && !wasViewing }, "");
  if (isNewPage) {
    const isFirst = pageAddress === null;
    pageAddress = address;
    showPage(route);
    if (!isFirst) document.querySelector("#page h1").focus({ preventScroll: true });
  }
  if (!route.photo || isNewPage) {
    if (history.state.place) restorePlace(history.state.place);
    else if (route.year) goToYear(route.year);
    else scrollTo(0, 0);
  }
  if (closed && !isNewPage) returnTo(closed);
  if (route.photo) openViewer(route);
  const page = route.isTree ? TEXT.tree : route.person && route.person.name;
  document.title = [route.photo ? describe(route.photo) : page, TEXT.title].filter(Boolean).join(" · ");
}

function replaceAddress(address) {
  history.replaceState(history.state, "", address);
  followAddress();
}

function leavePhoto() {
  if (history.state.hasPageBefore) history.back();
  else replaceAddress(pageAddress);
}

// The second half of a double click would land on whatever the first half brought there.
let firstClick = null;
addEventListener("click", (event) => {
  const view = [pageAddress, Boolean(shown), shown ? "" : location.hash].join();
  const isSecond = firstClick && event.detail > 0 && (event.detail > 1 || (
    event.pointerType === "touch" && event.timeStamp - firstClick.event.timeStamp < DOUBLE_TAP_MILLISECONDS
    && Math.hypot(event.clientX - firstClick.event.clientX, event.clientY - firstClick.event.clientY) < SWIPE_PIXELS));
  if (!isSecond) firstClick = { event, view };
  else if (view !== firstClick.view) {
    event.preventDefault();
    event.stopPropagation();
  }
}, true);

history.scrollRestoration = "manual";
window.onhashchange = followAddress;
followAddress();

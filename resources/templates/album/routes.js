// Every page and photo has an address: #/, #/tree, #/person/3, #/photo/12 and #/person/3/photo/12.

let pageAddress = null;  // of the page that is drawn, also while a photo covers it
const scrolledTo = new Map();

function currentRoute() {
  const [, tree, personId, photoId] = /^#?(\/tree)?(?:\/person\/(\d+))?(?:\/photo\/(\d+))?/.exec(location.hash);
  const person = peopleById.get(Number(personId)), photo = photosById.get(Number(photoId));
  const isTheirs = person && (!photo || photosOf(person).includes(photo));
  const isGone = Boolean(photoId ? !photo : personId && !person);
  return { isTree: Boolean(tree && ALBUM.tree), person: isTheirs ? person : undefined, photo, isGone };
}

function followAddress() {
  const route = currentRoute(), address = route.isTree ? "#/tree" : addressOf(route.person);
  const isNewPage = address !== pageAddress || route.isGone, wasViewing = Boolean(shown);
  const closed = route.photo ? null : closeViewer();
  // Opening a photo from its page adds one step to the history, which closing takes back.
  if (route.photo && !isNewPage && !wasViewing && !history.state) history.replaceState({ hasPageBefore: true }, "");
  if (isNewPage) {
    const isFirst = pageAddress === null;
    scrolledTo.set(pageAddress, scrollY);
    pageAddress = address;
    showPage(route);
    scrollTo(0, history.state ? scrolledTo.get(address) || 0 : 0);
    if (!isFirst) document.querySelector("#page h1").focus({ preventScroll: true });
  } else if (closed) {
    const link = tileOf(closed), { top, bottom } = link.getBoundingClientRect();
    if (top < 0 || bottom > innerHeight) link.scrollIntoView({ block: "center" });
    link.focus({ preventScroll: true });
  }
  if (!history.state) history.replaceState({}, "");  // marks the step as visited, for its scroll position
  if (route.photo) openViewer(route.photo, route.person);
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

history.scrollRestoration = "manual";
window.onhashchange = followAddress;
followAddress();

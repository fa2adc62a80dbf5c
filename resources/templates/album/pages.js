// The front page and each person's page. Users' text only ever becomes text nodes.

const BLOCK_PHOTOS = 240;  // tiles are made a block at a time, as it nears the screen
const NEAR_PIXELS = 1500;
const FIRST_PEOPLE = 12;

const byId = (id) => document.getElementById(id);
const photosById = new Map(ALBUM.photos.map((photo) => [photo.id, photo]));
const peopleById = new Map(ALBUM.people.map((person) => [person.id, person]));
const peopleIn = (photo) => (photo.people || []).map(([id, ...box]) => ({ person: peopleById.get(id), box }));
const fill = (text, values) => text.replace(/\{(\w+)}/g, (_, key) => values[key]);
let blocks = [];

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

function photosOf(person) {
  if (!person) return ALBUM.photos;
  return ALBUM.photos.filter((photo) => (photo.people || []).some(([id]) => id === person.id));
}

function addressOf(person, photo, isGrowing) {
  const path = (person ? `/person/${person.id}` : "") + (isGrowing ? "/growing" : "") + (photo ? `/photo/${photo.id}` : "");
  return "#" + (path || "/");
}

const growingPhotos = (person) => person.years.map(({ photo }) => photosById.get(photo));

function describe(photo) {
  const names = peopleIn(photo).map(({ person }) => person.name).join(", ");
  return [photo.caption || names || (photo.seconds ? TEXT.video : TEXT.photo), photo.date].filter(Boolean).join(", ");
}

function summary(photos) {
  const { lang } = document.documentElement;
  const form = (forms, count) => forms[new Intl.PluralRules(lang).select(count)] ?? forms.other;
  const counted = (forms, count) => count && fill(form(forms, count), { count: count.toLocaleString(lang) });
  const videos = photos.filter((photo) => photo.seconds).length, years = yearsOf(photos).sort();
  const span = [...new Set([years[0], years[years.length - 1]])].join("–");
  return [counted(TEXT.photos, photos.length - videos), counted(TEXT.videos, videos), span];
}

function yearsOf(photos) {
  return [...new Set(photos.map((photo) => photo.year).filter(Boolean))];
}

function portrait(address, name) {
  if (address) return element("img", { className: "portrait", src: address, alt: "", loading: "lazy" });
  return element("span", { className: "portrait", ariaHidden: "true" }, [...name][0]);
}

function card(href, face, name, note) {
  const words = [element("strong", { dir: "auto" }, name), note && element("span", { className: "quiet" }, note)];
  return element(href ? "a" : "div", { className: "card", ...(href && { href }) }, portrait(face, name), ...words);
}

function tile(photo, person) {
  const image = element("img", { loading: "lazy", src: photo.small, alt: describe(photo) });
  const length = photo.seconds && `▶ ${Math.floor(photo.seconds / 60)}:${String(photo.seconds % 60).padStart(2, "0")}`;
  const link = element("a", { className: "tile", href: addressOf(person, photo) }, image);
  link.append(length ? element("span", { className: "length" }, length) : "");
  link.style.setProperty("--shape", photo.shape);
  return link;
}

function fillBlock(block) {
  if (block.firstChild) return;
  block.append(...block.photos.map((photo) => tile(photo, block.person)));
  block.style.height = "";
}

const nearScreen = new IntersectionObserver((entries) => {
  for (const entry of entries) if (entry.isIntersecting) fillBlock(entry.target);
}, { rootMargin: NEAR_PIXELS + "px" });

function tileOf(photo) {
  const block = blocks.find((each) => each.photos.includes(photo));
  if (!block) return null;
  fillBlock(block);
  return block.children[block.photos.indexOf(photo)];
}

function grid(photos, person) {
  const groups = [];
  for (const photo of photos) {
    const last = groups[groups.length - 1], first = last && last[0];
    if (first && first.heading === photo.heading && (!photo.heading || first.year === photo.year)) last.push(photo);
    else groups.push([photo]);
  }
  const width = byId("page").clientWidth, row = parseFloat(getComputedStyle(document.body).getPropertyValue("--row"));
  const sections = groups.map((group) => {
    const { heading = TEXT.allPhotos, year, date } = group[0];
    const isEvent = group[0].heading && year && !heading.includes(year);
    const title = element("h2", { dir: "auto" }, heading, isEvent && " ", isEvent && element("small", {}, date));
    const section = element("section", {}, title);
    for (let start = 0; start < group.length; start += BLOCK_PHOTOS) {
      const block = element("div", { className: "photos", photos: group.slice(start, start + BLOCK_PHOTOS), person });
      const length = block.photos.reduce((sum, photo) => sum + photo.shape * row, 0);
      block.style.height = Math.ceil(length / width) * row * 1.3 + "px";  // rows stretch to fill the width
      blocks.push(section.appendChild(block));
      nearScreen.observe(block);
    }
    return section;
  });
  let made = 0;
  for (const block of blocks) if ((made += block.photos.length) <= BLOCK_PHOTOS) fillBlock(block);
  return [yearLinks(photos, person), ...sections];
}

function yearLinks(photos, person) {
  const years = yearsOf(photos).sort();
  const links = years.map((year) => {
    const href = `${person ? addressOf(person) : "#"}/year/${year}`;
    const onclick = () => {
      if (location.hash === href) goToYear(year);  // which is no change of address
    };
    return element("a", { className: "button", href, onclick }, `${year}`);
  });
  return years.length > 1 && element("nav", { className: "years", ariaLabel: TEXT.years }, ...links);
}

// The system's sheet where there is one. A page on a disk has no address that would work for others there.
const canShare = Boolean(navigator.share) && location.protocol.startsWith("http");

function asShareButton(button) {
  const label = canShare ? TEXT.share : TEXT.copy;
  const onclick = async () => {
    if (canShare) return navigator.share({ title: document.title, url: location.href }).catch(() => {});
    try {
      await navigator.clipboard.writeText(location.href);
    } catch {  // browsers keep the clipboard from a server without HTTPS
      return prompt(TEXT.link, location.href);
    }
    button.textContent = TEXT.copied;
    setTimeout(() => (button.textContent = label), 2000);
  };
  return Object.assign(button, { textContent: label, onclick });
}

const shareButton = () => asShareButton(element("button", { className: "button" }));

function header(picture, title, notes, ...buttons) {
  const words = element("div", {}, element("h1", { dir: "auto", tabIndex: -1 }, title),
    element("p", { className: "quiet" }, notes.filter(Boolean).join(" · ")),
    element("div", { className: "way" }, ...buttons));
  return element("header", {}, picture, words);
}

function slideshowButton(photos, person) {
  const start = () => {
    wantsSlideshow = true;
    location.hash = addressOf(person, photos[0]);
  };
  return element("button", { className: "button main", onclick: start }, TEXT.play);
}

const treeButton = () => ALBUM.tree && element("a", { className: "button", href: "#/tree" }, TEXT.tree);
const homeButton = () => element("nav", { className: "way" },
  element("a", { className: "button home", href: "#/" }, "← ", element("bdi", {}, TEXT.title)));

function peopleSection() {
  const cards = ALBUM.people.map((person) => card(addressOf(person), person.face, person.name, person.role));
  const folded = cards.length > FIRST_PEOPLE + 2 ? cards.slice(FIRST_PEOPLE) : [];
  const unfold = (event) => {
    for (const each of folded) each.hidden = false;
    folded[0].focus({ preventScroll: true });
    event.target.remove();
  };
  for (const each of folded) each.hidden = true;
  const everyone = fill(TEXT.everyone, { count: cards.length });
  return element("section", {}, element("h2", {}, TEXT.who), element("div", { className: "people" }, ...cards),
    folded.length && element("button", { className: "button everyone", onclick: unfold }, everyone));
}

function frontPage() {
  const cover = photosById.get(ALBUM.cover), photos = ALBUM.photos;
  const picture = element("img", { className: "cover", src: cover.poster || cover.file, alt: "" });
  picture.style.setProperty("--shape", cover.shape);
  return [
    header(picture, TEXT.title, summary(photos), slideshowButton(photos), treeButton(), shareButton()),
    element("main", {}, ALBUM.people.length && peopleSection(), ...grid(photos)),
  ];
}

function personPage(person) {
  const photos = photosOf(person);
  const years = person.years.map(({ photo, face, year, age }) =>
    card(addressOf(person, { id: photo }, true), face, `${year}`, age));
  const growing = years.length && element("section", {}, element("h2", {}, person.grows ? TEXT.growing : TEXT.through),
    element("div", { className: "people growing" }, ...years));
  return [
    homeButton(),
    header(portrait(person.face, person.name), person.name, [person.role, ...summary(photos)],
      slideshowButton(photos, person), treeButton(), shareButton()),
    element("main", {}, growing, ...grid(photos, person)),
  ];
}

function showPage(route) {
  nearScreen.disconnect();
  blocks = [];
  const parts = route.isTree ? treePage() : route.person ? personPage(route.person) : frontPage();
  byId("page").textContent = "";
  byId("page").append(route.isGone ? element("p", { className: "notice", role: "alert" }, TEXT.gone) : "", ...parts);
  if (!route.isTree) return;
  fitTree();
  const scroller = document.querySelector(".scroller");
  scroller.scrollLeft = (scroller.scrollWidth - scroller.clientWidth) / 2;
}

// Two files, since one alone may simply have been lost.
Promise.all([photosById.get(ALBUM.cover), ALBUM.photos[ALBUM.photos.length - 1]].map((photo, index) =>
  new Promise((onerror) => element("img", { onerror, src: index ? photo.small : photo.poster || photo.file }))
)).then(() => {
  byId("alone").hidden = false;
  document.body.classList.add("alone");
});

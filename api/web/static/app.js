// Small comforts. Every page reads, and every form posts, without them.
"use strict";

const all = (selector) => [...document.querySelectorAll(selector)];

function showDatesInOwnZone() {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (!zone || zone === document.documentElement.dataset.zone) return;
  // With the cookie, the server writes later pages' dates itself.
  document.cookie = `whythread_zone=${zone}; path=/; max-age=31536000; samesite=lax`;
  const month = new Intl.DateTimeFormat("en-US", { month: "short" });
  for (const time of all("time[datetime]")) {
    const moment = new Date(time.dateTime);
    const clock = "clock" in time.dataset ? `, ${moment.toTimeString().slice(0, 5)}` : "";
    time.textContent = `${moment.getDate()} ${month.format(moment)} ${moment.getFullYear()}${clock}`;
  }
}

function openFoldsAroundTarget() {
  const target = document.getElementById(location.hash.slice(1));
  if (!target) return;
  for (let fold = target.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  if (target.matches("select")) target.focus();
  target.scrollIntoView({ block: "center" });
}

function unfoldInPlace(control) {
  control.addEventListener("click", (click) => {
    click.preventDefault();
    const open = control.textContent === "Unfold all";
    for (const fold of all(".fold > details")) fold.open = open;
    control.textContent = open ? "Fold all" : "Unfold all";
  });
}

function takeDroppedFiles(form) {
  form.addEventListener("dragover", (drag) => {
    drag.preventDefault();
    form.classList.add("over");
  });
  form.addEventListener("dragleave", () => form.classList.remove("over"));
  form.addEventListener("drop", (drop) => {
    form.classList.remove("over");
    if (!drop.dataTransfer.files.length) return;
    drop.preventDefault();
    form.elements.file.files = drop.dataTransfer.files;
    form.requestSubmit();
  });
}

async function followReading(notice) {
  const bar = notice.querySelector("progress");
  const reply = await fetch(notice.dataset.backlog).catch(() => null);
  if (reply?.ok) {
    const { left } = await reply.json();
    if (!left) return location.reload();
    bar.value = bar.max - left;
    notice.querySelector("[data-left]").textContent = left;
  }
  setTimeout(followReading, 500, notice);
}

function closeMenusOutside(target) {
  for (const menu of all(".menu[open]")) menu.open = menu.contains(target);
}

showDatesInOwnZone();
openFoldsAroundTarget();
all("[data-unfold]").forEach(unfoldInPlace);
all("form.drop").forEach(takeDroppedFiles);
all("[data-backlog]").forEach(followReading);
addEventListener("hashchange", openFoldsAroundTarget);
addEventListener("click", (click) => closeMenusOutside(click.target));
addEventListener("keydown", (key) => key.key === "Escape" && closeMenusOutside(null));

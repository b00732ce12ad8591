// On the settings page, pressing a key in one of the key boxes puts its name there.

for (const field of document.querySelectorAll("input[data-key]")) {
  if (!(field instanceof HTMLInputElement)) continue;
  field.addEventListener("keydown", (event) => {
    const { key, ctrlKey, metaKey, altKey } = event;
    if (ctrlKey || metaKey || altKey || !/^(.|F\d+)$/u.test(key)) return;
    event.preventDefault();
    field.value = key === " " ? "Space" : key.toUpperCase();
  });
}

// Draws the screenshot that came back inside the page. The security policy allows no inline images.

import { find } from "../core/elements.js";

const canvas = find("#picture", HTMLCanvasElement);
const bytes = Uint8Array.from(atob(canvas.dataset.jpeg ?? ""), (letter) => letter.charCodeAt(0));

createImageBitmap(new Blob([bytes], { type: "image/jpeg" })).then((picture) => {
  canvas.width = picture.width;
  canvas.height = picture.height;
  canvas.getContext("2d")?.drawImage(picture, 0, 0);
});

// Show the site's own page when a navigation finds no connection. Nothing else is cached.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
// Sites on one host share their caches, so the name includes the scope.
const CACHE_NAME = `offline ${worker.registration.scope}`;
const OFFLINE_URL = new URL("offline", worker.registration.scope);

async function storeOfflinePage() {
  await (await caches.open(CACHE_NAME)).add(OFFLINE_URL);
  await worker.skipWaiting();
}

/** @param {FetchEvent} event */
async function fetchPage({ request, preloadResponse }) {
  try {
    return (await preloadResponse) ?? (await fetch(request));
  } catch {
    const options = { cacheName: CACHE_NAME, ignoreVary: true };
    return (await caches.match(OFFLINE_URL, options)) ?? Response.error();
  }
}

worker.addEventListener("install", (event) => event.waitUntil(storeOfflinePage()));
// With a preload, a page is requested while this worker is still starting.
worker.addEventListener("activate", (event) => {
  event.waitUntil(worker.registration.navigationPreload.enable());
});
worker.addEventListener("fetch", (event) => {
  const { mode, method } = event.request;
  if (mode === "navigate" && method === "GET") event.respondWith(fetchPage(event));
});

// A private site answers 401 once its password has changed, or the browser's cookie is gone.

let isReloading = false;

/** Reload, which shows the form. That leads back to this page, which restores its unsent moves. */
export function askForSitePassword() {
  if (!isReloading) location.reload(); // A second call would cancel the first on a slow link.
  isReloading = true;
}

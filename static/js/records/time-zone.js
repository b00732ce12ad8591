// Stores the browser's time zone in a cookie, so that "today" begins at the player's midnight.

const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
const cookie = `time_zone=${timeZone}`;
const isCookieStored = () => document.cookie.split("; ").includes(cookie);

if (timeZone && !isCookieStored()) {
  // biome-ignore lint/suspicious/noDocumentCookie: the oldest supported browsers lack cookieStore.
  document.cookie = `${cookie}; max-age=${400 * 24 * 60 * 60}; samesite=lax`;
  // If cookies are blocked, a reload would change nothing and repeat forever.
  const renderedTimeZone = document.getElementById("periods")?.dataset.timeZone;
  if (isCookieStored() && renderedTimeZone && renderedTimeZone !== timeZone) location.reload();
}

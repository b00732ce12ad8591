// Replace the POST in the history, since reloading it would invalidate the link that it returned.

history.replaceState(null, "", document.getElementById("issued-link")?.dataset.page);

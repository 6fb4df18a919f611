import which from "which";

export const chromiumPath = ["chromium", "chromium-browser", "google-chrome"]
  .map((name) => which.sync(name, { nothrow: true }))
  .find(Boolean);

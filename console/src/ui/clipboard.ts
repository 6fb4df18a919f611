import { toast } from "./toast";

/** Resolves to whether it worked. Browsers offer the clipboard only on HTTPS and localhost. */
export async function copyText(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    toast("The browser would not copy it. Select the text and copy it yourself.", "bad");
    return false;
  }
}

import { create } from "zustand";
import { persist } from "zustand/middleware";

export const THEMES = { system: "System", light: "Light", dark: "Dark" };

interface Preferences {
  theme: keyof typeof THEMES;
  notifies: boolean;
}

const STORAGE_KEY = "bandstand-preferences";

/** What belongs to this browser and not to the account. All its tabs share it. */
export const usePreferences = create<Preferences>()(
  persist((): Preferences => ({ theme: "system", notifies: false }), { name: STORAGE_KEY }),
);

function applyTheme({ theme }: Preferences): void {
  document.documentElement.dataset.theme = theme;
}

applyTheme(usePreferences.getState());
usePreferences.subscribe(applyTheme);
addEventListener("storage", ({ key }) => key === STORAGE_KEY && usePreferences.persist.rehydrate());

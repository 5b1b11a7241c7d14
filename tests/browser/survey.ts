// Opens pages on a laptop in light and on a phone in dark, and lists what is wrong with them.
// With ANNALS_TEST_SCREENSHOTS set to a folder, it leaves a picture of each there.

import { type Person, accessibilityFaults, open, run } from "./harness.ts";

const SCREENS = {
  laptop: { colorScheme: "light" },
  phone: { colorScheme: "dark", viewport: { width: 390, height: 800 } },
} as const;

const OFF_SCREEN = `[...document.querySelectorAll(".button, .tabs a")]
  .filter((control) => control.getBoundingClientRect().right > innerWidth)
  .map((control) => control.textContent)`;

await run<{ person: Person; pages: [name: string, path: string][] }>(async (browser, { person, pages }) => {
  const [faults, folder] = [[] as string[], process.env.ANNALS_TEST_SCREENSHOTS];
  for (const [screen, options] of Object.entries(SCREENS)) {
    const page = await open(browser, person, options);
    for (const [name, path] of pages) {
      const reply = await page.goto(path);
      if (!reply?.ok()) faults.push(`${name}: status ${reply?.status()}`);
      if (folder) await page.screenshot({ path: `${folder}/${name}-${screen}.png`, fullPage: true });
      const overflows = await page.evaluate("document.documentElement.scrollWidth > innerWidth");
      if (overflows) faults.push(`${name}: wider than the ${screen}`);
      const hidden = await page.evaluate<string[]>(OFF_SCREEN);
      faults.push(...hidden.map((label) => `${name}: ${label} is off the ${screen}'s screen`));
      faults.push(...(await accessibilityFaults(page)));
    }
  }
  return faults;
});

// Opens reports in a browser and uses them. The parts share one browser, and so one process.
import { finish } from "./support.mjs";

for (const part of ["heap", "costs", "sections"]) await import(`./${part}.mjs`);
await finish();

// Runs before each test file.
import fc from "fast-check";
import { forgetLabSettings } from "@/scripts/lab-settings.js";
import { scratchFolder } from "./scratch";

forgetLabSettings(process.env);
// Unset, it would mean the user's own lab.
process.env.COMPOUNDLAB_HOME = scratchFolder();

// Seeded, so that a property that fails once fails every time.
fc.configureGlobal({ seed: 2026 });

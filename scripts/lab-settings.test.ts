import { expect, test } from "vitest";
import { forgetLabSettings } from "./lab-settings.js";

test("tests keep no setting that could lead to a real lab", () => {
  const kept = { PATH: "/bin", HF_ENDPOINT: "https://hub.example.org", CHROMIUM_PATH: "/bin/chromium" };
  const env = { ...kept, DATABASE_URL: "a", REDIS_URL: "b", COMPOUNDLAB_HOME: "c", PGHOST: "d", PORT: "1" };
  forgetLabSettings(env);
  expect(env).toEqual(kept);
});

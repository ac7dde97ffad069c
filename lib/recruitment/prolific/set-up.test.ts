import { describe, expect, test } from "vitest";
import { ENDINGS } from "@/lib/studies/endings";
import { steerStudy } from "@/lib/studies/steer-study";
import {
  buyQuotedPlaces,
  drafted,
  launchForProlific,
  LISTING,
  logOf,
  overviewOf,
  prolific,
  PUBLIC_ADDRESS,
  published,
  useProlific,
} from "@/test-support/prolific/use-prolific";
import { buyPlaces, quotePlaces } from "./buy-places";
import { connectProlific, disconnectProlific, findAccount, findCaller } from "./connection";
import { createProlificDraft, discardProlificDraft } from "./drafts";
import { syncWithProlific } from "./sync";

useProlific();

const create = (study, listing = {}, address = PUBLIC_ADDRESS) =>
  createProlificDraft(study.id, { ...LISTING, ...listing }, address, "admin");

describe("the token", () => {
  test("is kept only if Prolific accepts it", async () => {
    await expect(connectProlific({ token: "a-token-that-is-wrong" }, "admin")).rejects.toThrow(
      "does not accept",
    );
    await expect(connectProlific({ token: "two\nlines of some length" }, "admin")).rejects.toThrow(
      "does not look like",
    );
    expect(await findCaller()).toEqual({ token: prolific.token });
  });

  test("is in nothing that is shown or logged, even if Prolific repeats it", async () => {
    const study = await published();
    await connectProlific({ token: prolific.token }, "admin");
    prolific.endpoints["GET studies/:id/"] = () => [403, { error: { detail: `${prolific.token} may not` } }];
    await expect(syncWithProlific(study.id)).rejects.toThrow("status 403: … may not");
    const shown = JSON.stringify([await findAccount(), await overviewOf(study), await logOf(study)]);
    expect(shown).toContain("researcher@lab.test");
    expect(shown).not.toContain(prolific.token);
  });

  test("can be removed", async () => {
    const study = await published();
    await disconnectProlific("admin");
    expect(await findCaller()).toBeNull();
    await expect(syncWithProlific(study.id)).rejects.toThrow("Connect to Prolific");
    expect(await logOf(study)).toContain("admin: Removed the lab's Prolific API token.");
  });
});

describe("a draft", () => {
  test("has the link, pay, time, places and filters", async () => {
    const pilot = await published();
    const study = await drafted({ language: "de-AT", barredStudyIds: [pilot.id] });
    expect(study.remote).toMatchObject({
      status: "UNPUBLISHED",
      external_study_url: `${PUBLIC_ADDRESS}/rate/${study.linkToken}?PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}`,
      ...{ reward: 45, estimated_completion_time: 3, maximum_allowed_time: 30, total_available_places: 2 },
      filters: [
        { filter_id: "first-language", selected_values: ["7"] },
        { filter_id: "approval_rate", selected_range: { lower: 90, upper: 100 } },
        { filter_id: "previous_studies_blocklist", selected_values: [pilot.remote.id] },
      ],
    });
  });

  test("has every ending's code; none pays by itself, and none asks someone who worked to return", async () => {
    const { remote, codes } = await drafted();
    const actionOf = (ending) =>
      remote.completion_codes.find(({ code }) => code === codes[ending]).actions[0].action;
    expect(new Set(Object.keys(ENDINGS).map(actionOf))).toEqual(
      new Set(["MANUALLY_REVIEW", "REQUEST_RETURN"]),
    );
    for (const ending of ["done", "withdrawn", "expired", "already"])
      expect(actionOf(ending)).toBe("MANUALLY_REVIEW");
    for (const ending of ["declined", "screened", "full"]) expect(actionOf(ending)).toBe("REQUEST_RETURN");
  });

  test("keeps the description as text", async () => {
    await create(await launchForProlific(), { description: "<b>A</b> & B\n\nC" });
    expect([...prolific.studies.values()][0].description).toBe("<p>&lt;b&gt;A&lt;/b&gt; &amp; B</p><p>C</p>");
  });

  test.each([
    [{ currency: "USD" }, "pays in USD and that workspace in GBP"],
    [{ language: "pt" }, "no filter for Portuguese"],
    [{ recruitment: "open" }, "does not recruit on Prolific"],
    [{ hourlyPay: 0 }, /status 400: .*reward/],
  ])("is refused with %o", async (settings, message) => {
    await expect(create(await launchForProlific(settings))).rejects.toThrow(message);
    expect(prolific.studies.size).toBe(0);
  });

  test("is made once, despite a lost reply and a double click", async () => {
    const study = await launchForProlific();
    prolific.faults = [{ on: /^POST studies\/$/, answer: "cut", isAfterEffect: true, times: 1 }];
    await expect(create(study)).rejects.toThrow("No answer came");
    await Promise.allSettled([create(study), create(study)]);
    expect([...prolific.studies.keys()]).toEqual([(await overviewOf(study)).counterpart.remoteId]);
  });

  test("can be discarded until it is published", async () => {
    const study = await drafted();
    await discardProlificDraft(study.id, "admin");
    expect([prolific.studies.size, await overviewOf(study)]).toEqual([0, null]);
    await expect(discardProlificDraft((await published()).id, "admin")).rejects.toThrow("not discarded");
  });
});

describe("publishing", () => {
  test("shows the cost with fees, and is refused if that has changed", async () => {
    const study = await drafted();
    const quote = await quotePlaces(study.id, PUBLIC_ADDRESS);
    expect(quote).toEqual({ summary: "2 places at £0.45 each.", total: 126, currency: "GBP" });
    study.remote.reward = 100;
    await expect(buyPlaces(study.id, quote, PUBLIC_ADDRESS, "admin")).rejects.toThrow("from £1.26 to £2.80");
    expect(study.remote.status).toBe("UNPUBLISHED");
  });

  test("needs a public address, and uses the address and places of that moment", async () => {
    const study = await launchForProlific();
    await create(study, {}, "http://localhost:3000");
    await expect(quotePlaces(study.id, "http://localhost:3000")).rejects.toThrow("cannot reach localhost");
    await steerStudy(study.id, { ratersPerItem: 5 }, "admin");
    await buyQuotedPlaces(study);
    const [remote] = prolific.studies.values();
    expect(remote).toMatchObject({ status: "ACTIVE", total_available_places: 5 });
    expect(remote.external_study_url).toContain(PUBLIC_ADDRESS);
    expect(await logOf(study)).toContain(
      "admin: Asked Prolific to publish the study for £3.15: 5 places at £0.45 each.",
    );
  });

  test("buys nothing more when it is repeated after a lost reply", async () => {
    const study = await drafted();
    const quote = await quotePlaces(study.id, PUBLIC_ADDRESS);
    prolific.faults = [{ on: /transition/, answer: 502, isAfterEffect: true, times: 1 }];
    await expect(buyPlaces(study.id, quote, PUBLIC_ADDRESS, "admin")).rejects.toThrow("status 502");
    await expect(buyPlaces(study.id, quote, PUBLIC_ADDRESS, "admin")).rejects.toThrow("has all the places");
    expect((await overviewOf(study)).counterpart).toMatchObject({ status: "ACTIVE", places: 2 });
  });
});

import { randomBytes } from "node:crypto";
import { SHAPES, type StudyFields } from "./shapes";

const PAGE_SIZE = 20;

export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly detail: unknown,
  ) {
    super("Refused");
  }
}

export type FakeStudy = StudyFields & { id: string; status: string };

export interface FakeSubmission {
  id: string;
  participant: string;
  study_id: string;
  status: string;
  started_at: string;
  entered_code: string | null;
  return_requested: string | null;
  bonus_payments: number[];
  /** What the participant was sent. Not part of any reply. */
  messages: string[];
}

interface Asked {
  id: string;
  query: URLSearchParams;
  body: unknown;
}

/** Gives a status and a body. */
export type Endpoint = (asked: Asked) => [number, unknown?];

const TRANSITIONS: Record<string, string> = {
  "UNPUBLISHED PUBLISH": "ACTIVE",
  "ACTIVE PAUSE": "PAUSED",
  "ACTIVE STOP": "COMPLETED",
  "PAUSED START": "ACTIVE",
  "PAUSED STOP": "COMPLETED",
};

const CURRENCY_OF_WORKSPACE: Record<string, string> = { pounds: "GBP", dollars: "USD" };

export const newId = (): string => randomBytes(12).toString("hex");

function found<T>(thing: T | undefined): T {
  if (thing === undefined) throw new Refusal(404, "Not found.");
  return thing;
}

/** One researcher's account, and what each endpoint does to it. */
export class FakeAccount {
  studies = new Map<string, FakeStudy>();
  submissions = new Map<string, FakeSubmission>();
  feeRate = 0.4;
  private bonuses = new Map<string, [FakeSubmission, number][]>();

  /** A participant takes a place. */
  addSubmission(studyId: string, fields: Partial<FakeSubmission> = {}): FakeSubmission {
    const submission = {
      ...{ id: newId(), participant: newId(), study_id: studyId, status: "ACTIVE" },
      ...{ started_at: new Date().toISOString(), entered_code: null, return_requested: null },
      ...{ bonus_payments: [], messages: [], ...fields },
    };
    this.submissions.set(submission.id, submission);
    return submission;
  }

  readonly endpoints: Record<string, Endpoint> = {
    "GET users/me/": () => [200, { id: "researcher", email: "researcher@lab.test" }],
    "GET workspaces/": () => [
      200,
      { results: Object.keys(CURRENCY_OF_WORKSPACE).map((id) => ({ id, title: `Workspace in ${id}` })) },
    ],
    "GET workspaces/:id/balance/": ({ id }) => [200, { currency_code: found(CURRENCY_OF_WORKSPACE[id]) }],
    "GET workspaces/:id/projects/": ({ id }) => [
      200,
      { results: [{ id: `${id}-project`, title: "Compounds", type: "PRIVATE" }] },
    ],
    "GET filters/": () => [200, { results: this.filters() }],
    "GET projects/:id/studies/": ({ id: project }) => {
      const studies = [...this.studies.values()].filter((study) => study.project === project);
      return [200, { results: studies.map(({ id, name, internal_name }) => ({ id, name, internal_name })) }];
    },
    "POST studies/": ({ body }) => [201, this.createStudy(SHAPES.createStudy.parse(body))],
    "GET studies/:id/": ({ id }) => [200, found(this.studies.get(id))],
    "PATCH studies/:id/": ({ id, body }) => [200, this.updateStudy(id, SHAPES.updateStudy.parse(body))],
    "DELETE studies/:id/": ({ id }) => {
      if (found(this.studies.get(id)).status !== "UNPUBLISHED") throw new Refusal(400, "Not a draft.");
      this.studies.delete(id);
      return [204];
    },
    "POST studies/:id/transition/": ({ id, body }) => {
      const study = found(this.studies.get(id));
      const status = TRANSITIONS[`${study.status} ${SHAPES.transitionStudy.parse(body).action}`];
      if (!status) throw new Refusal(400, ["No such transition."]);
      return [200, Object.assign(study, { status })];
    },
    "POST study-cost-calculator/": ({ body }) => {
      const { reward, total_available_places } = SHAPES.cost.parse(body);
      return [200, { total_cost: reward * total_available_places * (1 + this.feeRate) }];
    },
    "GET submissions/": ({ query }) => [200, { results: this.listSubmissions(query) }],
    "GET submissions/:id/": ({ id }) => [200, { ...found(this.submissions.get(id)), messages: undefined }],
    "POST submissions/:id/transition/": ({ id, body }) => {
      SHAPES.transitionSubmission.parse(body);
      const submission = found(this.submissions.get(id));
      if (!["AWAITING REVIEW", "APPROVED"].includes(submission.status))
        throw new Refusal(400, "It cannot be approved.");
      submission.status = "APPROVED";
      return [200, { ...submission, messages: undefined, bonus_payments: undefined }];
    },
    "POST submissions/:id/request-return/": ({ id, body }) => {
      const submission = found(this.submissions.get(id));
      submission.messages.push(...SHAPES.requestReturn.parse(body).request_return_reasons);
      submission.return_requested = new Date().toISOString();
      return [200, { id, status: submission.status, return_requested: submission.return_requested }];
    },
    "POST submissions/bonus-payments/": ({ body }) => [201, this.setUpBonus(SHAPES.bonus.parse(body))],
    // Like the real one, it pays each time that it is called.
    "POST bulk-bonus-payments/:id/pay/": ({ id }) => {
      for (const [submission, cents] of found(this.bonuses.get(id))) submission.bonus_payments.push(cents);
      return [202, "Accepted"];
    },
  };

  private filters(): { filter_id: string; type: string; choices?: Record<string, string> }[] {
    const studies = Object.fromEntries([...this.studies.values()].map(({ id, name }) => [id, name]));
    return [
      { filter_id: "first-language", type: "select", choices: { 3: "English", 7: "German" } },
      { filter_id: "approval_rate", type: "range" },
      { filter_id: "previous_studies_blocklist", type: "select", choices: studies },
    ];
  }

  private createStudy(fields: StudyFields): FakeStudy {
    for (const filter of fields.filters) {
      const offered = this.filters().find(({ filter_id }) => filter_id === filter.filter_id);
      const fits =
        "selected_values" in filter
          ? filter.selected_values.every((value) => offered?.choices?.[value])
          : offered?.type === "range";
      if (!fits) throw new Refusal(400, { filters: [`${filter.filter_id} does not take that.`] });
    }
    const study = { ...fields, id: newId(), status: "UNPUBLISHED" };
    this.studies.set(study.id, study);
    return study;
  }

  private updateStudy(id: string, fields: Partial<StudyFields>): FakeStudy {
    const study = found(this.studies.get(id));
    if (study.status !== "UNPUBLISHED") {
      const { total_available_places: places = study.total_available_places, ...others } = fields;
      if (Object.keys(others).length > 0) throw new Refusal(400, "It has been published.");
      if (places < study.total_available_places)
        throw new Refusal(400, { total_available_places: ["can only go up"] });
      const isOver = ["COMPLETED", "AWAITING REVIEW"].includes(study.status);
      if (isOver && places > study.total_available_places) study.status = "ACTIVE";
    }
    return Object.assign(study, fields);
  }

  private listSubmissions(query: URLSearchParams): object[] {
    const page = Number(query.get("page") ?? 1);
    const listed = [...this.submissions.values()]
      .filter(({ study_id }) => study_id === query.get("study"))
      .slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
    if (page > 1 && listed.length === 0) throw new Refusal(404, "No such page.");
    return listed.map(({ id, participant, status, started_at, entered_code, return_requested }) => ({
      ...{ id, status, started_at, return_requested },
      ...{ participant_id: participant, study_code: entered_code, has_siblings: false },
    }));
  }

  private setUpBonus({ study_id, csv_bonuses }: { study_id: string; csv_bonuses: string }): object {
    const payments = csv_bonuses.split("\n").map((line): [FakeSubmission, number] => {
      const [id = "", pounds] = line.split(",");
      const submission = this.submissions.get(id);
      if (submission?.study_id !== study_id) throw new Refusal(400, `${id} is not in this study.`);
      return [submission, Math.round(Number(pounds) * 100)];
    });
    const id = newId();
    this.bonuses.set(id, payments);
    const amount = payments.reduce((sum, [, cents]) => sum + cents, 0);
    const fees = amount * this.feeRate;
    return { id, study: study_id, amount, fees, vat: 0, total_amount: amount + fees };
  }
}

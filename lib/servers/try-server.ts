import { isLabError } from "@/lib/errors";
import { isFailure, type ServerAccess } from "@/lib/models/back-ends";
import { openChatServer } from "@/lib/models/remote/chat";
import { openImageServer } from "@/lib/models/remote/images";
import { findServedModel } from "@/lib/models/remote/served-model";
import { loadSharp } from "@/lib/platform/pictures";
import { getServer } from "./list-servers";
import { getServerAccess } from "./server-access";

export interface Finding {
  /** `limited` is for what the server lacks, or what was not tried. */
  verdict: "works" | "limited" | "fails";
  text: string;
}

const works = (text: string): Finding => ({ verdict: "works", text });
const limited = (text: string): Finding => ({ verdict: "limited", text });
const fails = (text: string): Finding => ({ verdict: "fails", text });

/** Says what a server can do. A paid one is only asked for its models, and none is asked to paint. */
export async function tryServer(name: string): Promise<Finding[]> {
  const { isPaid } = await getServer(name);
  const findings: Finding[] = [];
  try {
    const access = await getServerAccess(name);
    for await (const finding of access.protocol === "chat" ? tryChat(access, isPaid) : tryImages(access))
      findings.push(finding);
  } catch (error) {
    if (!isLabError(error)) throw error;
    findings.push(fails(error.message));
  }
  return findings;
}

async function* tryChat(access: ServerAccess, isPaid: boolean): AsyncGenerator<Finding, void, void> {
  const { id, isListed, seesPictures } = await findServedModel(access, true);
  if (isListed) yield works(`It answers, and has the model ${id}.`);
  else if (isListed === null) yield limited("It answers, but lists no models. Check the address.");
  else yield limited(`It answers, but does not list the model ${id}. Check the name.`);
  if (isPaid) return yield limited("It is paid, so the model was asked nothing.");

  const model = await openChatServer(access, { isHurried: true });
  const [answer] = await model.weighAnswers([{ text: "Is water wet? Answer yes or no." }], ["yes"]);
  if (isFailure(answer)) return yield fails(answer.failed);
  yield works("It replies, so it can write definitions and ratings.");
  yield answer!.probabilities
    ? works("It gives log-probabilities.")
    : limited("It gives no log-probabilities, which VQAScore needs.");

  if (seesPictures === false) return yield limited("It reads only text, and VQAScore needs pictures.");
  const create = { width: 64, height: 64, channels: 3, background: "red" } as const;
  const picture = await (await loadSharp())({ create }).png().toBuffer();
  const [seen] = await model.weighAnswers([{ text: "Is this red? Answer yes or no.", picture }], ["yes"]);
  yield isFailure(seen)
    ? limited(`It took no picture, which VQAScore needs. ${seen.failed}`)
    : works("It takes pictures.");
}

async function* tryImages(access: ServerAccess): AsyncGenerator<Finding, void, void> {
  const { revision, sweep } = await openImageServer(access, { isHurried: true });
  yield works(`It answers, and would paint with ${revision}.`);
  yield sweep
    ? works("Its protocol can make sweeps.")
    : limited("Its protocol has no strength, so it cannot make sweeps.");
  yield limited("No picture was asked for.");
}

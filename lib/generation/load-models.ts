// The one door from jobs to models. Only workers import it; the rest may import its types.
import { CPU_FALLBACK_PREFIX } from "@/lib/job-status";
import type { JobContext } from "@/lib/jobs/job-kind";
import type {
  ChatModel,
  DualEncoder,
  ImageEncoder,
  ImageModel,
  JointEncoder,
  LoadedModel,
  OnDownload,
  PieceEncoder,
  ServerAccess,
} from "@/lib/models/back-ends";
import { loadImageModel } from "@/lib/models/onnx/diffusion/load-image-model";
import { loadClip } from "@/lib/models/onnx/encoders/load-clip";
import { loadFlava } from "@/lib/models/onnx/encoders/load-flava";
import { type ImageOptions, loadImageEncoder } from "@/lib/models/onnx/encoders/load-image-encoder";
import { loadTextEncoder, type TextOptions } from "@/lib/models/onnx/encoders/load-text-encoder";
import { loadChatModel } from "@/lib/models/onnx/language/chat-model";
import { openChatServer } from "@/lib/models/remote/chat";
import { openImageServer } from "@/lib/models/remote/images";
import { getServerAccess } from "@/lib/servers/server-access";
import { serverNameIn } from "@/lib/servers/server-choice";
import { publicNameOf } from "./public-name";
import type { ServerFailures } from "./server-failures";

/** `name` is fit for results and exports. `chosenAs` is the setting, which may be a path. */
export type Named<Model> = Model & { name: string; chosenAs: string };
export type NamedModel = Named<LoadedModel>;

export interface Models {
  text: (model: string, options: TextOptions) => Promise<Named<PieceEncoder>>;
  image: (model: string, options: ImageOptions) => Promise<Named<ImageEncoder>>;
  clip: (model: string) => Promise<Named<DualEncoder>>;
  flava: (model: string) => Promise<Named<JointEncoder>>;
  chat: (model: string, kind?: "chat" | "vision-chat") => Promise<Named<ChatModel>>;
  painter: (model: string) => Promise<Named<ImageModel>>;
}

export function modelsFor(
  { report, log }: Pick<JobContext, "report" | "log">,
  failures: ServerFailures,
): Models {
  async function load<Model extends LoadedModel>(
    model: string,
    inProcess: (onDownload: OnDownload) => Promise<Model>,
    remote?: (access: ServerAccess) => Promise<Model>,
  ): Promise<Named<Model>> {
    report("Loading the model", 0);
    const server = serverNameIn(model);
    const loaded = await (server !== null && remote
      ? remote(await getServerAccess(server))
      : inProcess((share) =>
          share < 1 ? report("Downloading the model", share) : report("Loading the model", 0),
        ));
    const name = loaded.servedName ?? (await publicNameOf(model));
    if (loaded.cpuFallbackReason) await log(`${CPU_FALLBACK_PREFIX}${name}. ${loaded.cpuFallbackReason}`);
    return Object.assign(loaded, { name, chosenAs: model });
  }
  return {
    text: (model, options) => load(model, (onDownload) => loadTextEncoder(model, options, onDownload)),
    image: (model, options) => load(model, (onDownload) => loadImageEncoder(model, options, onDownload)),
    clip: (model) => load(model, (onDownload) => loadClip(model, onDownload)),
    flava: (model) => load(model, (onDownload) => loadFlava(model, onDownload)),
    chat: (model, kind) =>
      load(
        model,
        (onDownload) => loadChatModel(model, onDownload, kind),
        (access) => failures.watchChat(openChatServer(access)),
      ),
    painter: (model) =>
      load(
        model,
        (onDownload) => loadImageModel(model, onDownload),
        (access) => failures.watchImageModel(openImageServer(access)),
      ),
  };
}

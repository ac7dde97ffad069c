import { route } from "@/app/_access/route";
import { downloadComposiGen } from "@/lib/importing/download-composigen";

export const POST = route(
  "datasets:manage",
  async ({ member }) => (await downloadComposiGen(member.name)).dataset,
);

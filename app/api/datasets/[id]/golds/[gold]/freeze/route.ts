import { route } from "@/app/_access/route";
import { compute } from "@/lib/platform/compute";

export const POST = route("golds:define", async ({ param, json }) =>
  compute("freezeGold", param("id"), param("gold"), await json()),
);

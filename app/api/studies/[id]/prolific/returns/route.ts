import { route } from "@/app/_access/route";
import { askForReturn } from "@/lib/recruitment/prolific/ask-for-return";

export const POST = route("studies:manage", async ({ param, json, member }) =>
  askForReturn(param("id"), await json(), member.name),
);

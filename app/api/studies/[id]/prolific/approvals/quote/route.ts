import { route } from "@/app/_access/route";
import { quoteApproval } from "@/lib/recruitment/prolific/approve";

export const POST = route("studies:manage", async ({ param, json }) =>
  quoteApproval(param("id"), await json()),
);

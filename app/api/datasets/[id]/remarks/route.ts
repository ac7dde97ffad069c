import { route } from "@/app/_access/route";
import { decideRemarks } from "@/lib/datasets/remarks";

export const PUT = route("datasets:manage", async ({ param, json }) =>
  decideRemarks(param("id"), await json()),
);

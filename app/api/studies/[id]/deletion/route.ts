import { route } from "@/app/_access/route";
import { describeStudyDeletion } from "@/lib/studies/delete-study";

export const GET = route("studies:manage", async ({ param }) => ({
  question: await describeStudyDeletion(param("id")),
}));

import { route } from "@/app/_access/route";
import { quoteBonus } from "@/lib/recruitment/prolific/bonus";

export const POST = route("studies:manage", async ({ param, json }) => quoteBonus(param("id"), await json()));

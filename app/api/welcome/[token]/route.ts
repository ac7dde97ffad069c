import { route } from "@/app/_access/route";
import { redeemLink } from "@/lib/accounts/redeem-link";

export const POST = route("public", async ({ param, json }) => redeemLink(param("token"), await json()));

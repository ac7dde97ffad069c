import { route } from "@/app/_access/route";
import { connectProlific, disconnectProlific } from "@/lib/recruitment/prolific/connection";

export const PUT = route("studies:manage", async ({ json, member }) =>
  connectProlific(await json(), member.name),
);

export const DELETE = route("studies:manage", ({ member }) => disconnectProlific(member.name));

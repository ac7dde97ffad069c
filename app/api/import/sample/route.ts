import { route } from "@/app/_access/route";
import { createSample } from "@/lib/sample/create-sample";

export const POST = route("datasets:manage", ({ member }) => createSample(member.name));

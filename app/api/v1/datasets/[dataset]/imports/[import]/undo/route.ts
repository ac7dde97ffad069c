import { route } from "@/app/_access/route";
import { served } from "@/app/api/v1/_operations/operation";
import { OPERATIONS } from "@/app/api/v1/_operations/registry";

export const GET = route(...served(OPERATIONS.previewUndo));
export const POST = route(...served(OPERATIONS.undoImport));

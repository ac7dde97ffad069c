// The child process of lib/models/pixels/resize-pool.ts.
import workerpool from "workerpool";
import type { Outcome, Picture } from "@/lib/models/back-ends";
import type { Pixels } from "@/lib/models/pixels/resample";
import { resizeImage, type ResizeOptions } from "@/lib/models/pixels/resize-image";
import { loadSharp } from "@/lib/platform/pictures";

async function resizeImages(images: Picture[], options: ResizeOptions): Promise<Outcome<Pixels>[]> {
  // The pool already has a process for each core.
  (await loadSharp()).concurrency(1);
  const results = [];
  for (const image of images) results.push(await resizeImage(image, options));
  return results;
}

// Ctrl-C reaches the whole process group, but the parent decides when this process ends.
process.on("SIGINT", () => {});
workerpool.worker({ resizeImages });

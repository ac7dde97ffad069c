import { useRouter } from "next/navigation";
import { useState, useSyncExternalStore, useTransition } from "react";
import { messageOf } from "@/lib/errors";

export interface Action {
  /** Runs the work, and then goes to the path that it gives or else refreshes the page. */
  run: (work: () => Promise<string | void>) => void;
  /** Also true until the page's scripts have loaded, when a click would do nothing. */
  isBusy: boolean;
  error: string | null;
}

const never = (): (() => void) => () => {};

export function useAction(): Action {
  const router = useRouter();
  const isLive = useSyncExternalStore(
    never,
    () => true,
    () => false,
  );
  const [isPending, startTransition] = useTransition();
  const [error, setError] = useState<string | null>(null);

  const run: Action["run"] = (work) => {
    setError(null);
    startTransition(async () => {
      try {
        const path = await work();
        startTransition(() => (path ? router.push(path) : router.refresh()));
      } catch (failure) {
        setError(messageOf(failure));
      }
    });
  };
  return { run, isBusy: isPending || !isLive, error };
}

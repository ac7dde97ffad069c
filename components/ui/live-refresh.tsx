"use client";

import { useRouter } from "next/navigation";
import { useEffect, useTransition } from "react";
import { callApi } from "./call-api";

interface Props {
  everyMs: number;
  /** Polled. With a `stamp`, the page is refreshed only once this gives another. */
  url: string;
  stamp?: string;
}

/** Keeps a page current while it is in view. Asking first keeps the page up while the server is down. */
export function LiveRefresh({ everyMs, url, stamp }: Props): null {
  const router = useRouter();
  const [isRefreshing, startRefresh] = useTransition();
  useEffect(() => {
    if (isRefreshing) return;
    const timer = setInterval(() => {
      if (document.hidden) return;
      callApi<{ stamp?: string }>("GET", url).then(
        (now) => (stamp === undefined || now.stamp !== stamp) && startRefresh(() => router.refresh()),
        () => {},
      );
    }, everyMs);
    return () => clearInterval(timer);
  }, [everyMs, url, stamp, router, isRefreshing]);
  return null;
}

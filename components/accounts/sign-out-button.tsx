"use client";

import { type ReactNode, useEffect } from "react";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { Notice } from "@/components/ui/notice";
import { useAction } from "@/components/ui/use-action";

/** Its value changes with each sign-out, which is how other tabs and cached documents detect one. */
const SIGN_OUT_STORAGE_KEY = "signed-out-at";

function readSignOutTime(): string | null {
  try {
    return localStorage.getItem(SIGN_OUT_STORAGE_KEY);
  } catch {
    // The browser blocks storage.
    return null;
  }
}

/** Reloads a document that was rendered before a sign-out: in another tab, or from the back/forward cache. */
function watchForSignOut(): () => void {
  const initialTime = readSignOutTime();
  function reloadIfSignedOut(): void {
    if (readSignOutTime() === initialTime) return;
    document.body.hidden = true;
    sessionStorage.clear();
    location.reload();
  }
  const controller = new AbortController();
  for (const type of ["storage", "pageshow"]) addEventListener(type, reloadIfSignedOut, controller);
  return () => controller.abort();
}

async function signOut(): Promise<void> {
  await callApi("POST", "/api/auth/sign-out");
  try {
    // Holds the member's unsaved form text, which the next member in this tab must not see.
    sessionStorage.clear();
    localStorage.setItem(SIGN_OUT_STORAGE_KEY, String(Date.now()));
  } finally {
    // A full navigation discards Next's router cache, from which Back would render signed-in pages.
    location.replace("/sign-in");
  }
}

export function SignOutButton(): ReactNode {
  const { run, isBusy, error } = useAction();
  useEffect(watchForSignOut, []);
  return (
    <div className="inline-flex flex-col items-start gap-2">
      <Button size="small" disabled={isBusy} onClick={() => run(signOut)}>
        Sign out
      </Button>
      {error && <Notice tone="danger">{error}</Notice>}
    </div>
  );
}

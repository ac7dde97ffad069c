import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";

const TONES = {
  primary: "border-accent bg-accent text-on-accent hover:opacity-90",
  plain: "border-edge/60 bg-surface text-ink hover:bg-sunken",
  danger: "border-danger/60 bg-surface text-danger hover:bg-danger-wash",
};

const SIZES = {
  small: "min-h-7 px-2 text-xs",
  normal: "min-h-9 px-3.5 text-sm",
  large: "min-h-12 px-5 text-base",
};

export interface ButtonLook {
  tone?: keyof typeof TONES;
  size?: keyof typeof SIZES;
}

export function buttonStyle({ tone = "plain", size = "normal" }: ButtonLook = {}): string {
  return clsx(
    "inline-flex items-center justify-center rounded-lg border py-1 font-medium disabled:pointer-events-none disabled:opacity-50",
    TONES[tone],
    SIZES[size],
  );
}

export function Button({ tone, size, className, ...rest }: ButtonLook & ComponentProps<"button">): ReactNode {
  return <button type="button" className={clsx(buttonStyle({ tone, size }), className)} {...rest} />;
}

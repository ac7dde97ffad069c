"use client";

import { type ReactNode, useState } from "react";
import { callApi } from "@/components/ui/call-api";
import { Field, Input } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { LONGEST_PASSWORD, SHORTEST_PASSWORD } from "@/lib/accounts/password-rules";

async function signIn(credentials: { email?: string; password?: string }, returnPath = "/"): Promise<string> {
  await callApi("POST", "/api/auth/sign-in/email", credentials);
  return returnPath;
}

function EmailField(): ReactNode {
  return (
    <Field label="Email">
      <Input name="email" type="email" autoComplete="username" required />
    </Field>
  );
}

function NewPasswordField({ label, name }: { label: string; name: string }): ReactNode {
  return (
    <Field label={label} hint={`At least ${SHORTEST_PASSWORD} characters.`}>
      <Input
        name={name}
        type="password"
        autoComplete="new-password"
        minLength={SHORTEST_PASSWORD}
        maxLength={LONGEST_PASSWORD}
        required
      />
    </Field>
  );
}

export function SignInForm({ returnPath }: { returnPath: string }): ReactNode {
  return (
    // The server never sees a link's fragment, but the browser keeps it through the redirect to this page.
    <Form submitLabel="Sign in" onSubmit={(values) => signIn(values, returnPath + location.hash)}>
      <EmailField />
      <Field label="Password">
        <Input name="password" type="password" autoComplete="current-password" required />
      </Field>
    </Form>
  );
}

export function WelcomeForm({ token, isReset }: { token: string; isReset: boolean }): ReactNode {
  async function redeem(values: Record<string, string>): Promise<string> {
    const { email } = await callApi<{ email: string }>("POST", `/api/welcome/${token}`, values);
    return signIn({ email, password: values.password });
  }
  return (
    <Form submitLabel={isReset ? "Set password" : "Create account"} onSubmit={redeem}>
      {!isReset && (
        <>
          <Field label="Name">
            <Input name="name" autoComplete="name" maxLength={100} required />
          </Field>
          <EmailField />
        </>
      )}
      <NewPasswordField label="Password" name="password" />
    </Form>
  );
}

export function ChangePasswordForm(): ReactNode {
  const [isChanged, setIsChanged] = useState(false);
  async function change(values: Record<string, string>, form: HTMLFormElement): Promise<void> {
    setIsChanged(false);
    await callApi("POST", "/api/auth/change-password", values);
    form.reset();
    setIsChanged(true);
  }
  return (
    <Form submitLabel="Change password" onSubmit={change}>
      <Field label="Current password">
        <Input name="currentPassword" type="password" autoComplete="current-password" required />
      </Field>
      <NewPasswordField label="New password" name="newPassword" />
      {isChanged && (
        <Notice tone="accent">Your password is changed, and your other devices are signed out.</Notice>
      )}
    </Form>
  );
}

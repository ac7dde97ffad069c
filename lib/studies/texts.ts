/** Every text that an annotator can see, whatever the question type, in the groups of the study form. */
export const COMMON_TEXTS = {
  Consent: {
    consent:
      "This research study takes about {minutes} minutes.\n\nWe store your answers, the time that you take, and your panel id if you came from a panel. We do not store your IP address. Your answers may be published under a pseudonym. A cookie lets you continue if you are interrupted.\n\nTaking part is voluntary. You can stop at any time, and you can withdraw your answers, even after you finish. We then delete them, but cannot recall copies that were already made or published. Backups keep them until those backups are deleted.",
    agree: "I agree to take part",
    decline: "I do not agree",
  },
  "Before the items": {
    instructionsTitle: "Instructions",
    start: "Start",
    comprehensionTitle: "One question about the instructions",
    comprehensionRetry: "That is not right. Please read the instructions again. You have one more try.",
    backgroundTitle: "About you",
    backgroundIntro: "These questions are optional.",
    noAnswer: "Prefer not to say",
  },
  "While rating": {
    progress: "{number} of {total}",
    back: "Back",
    next: "Next",
    finish: "Finish",
    keysHint:
      "Keyboard: type a digit for each question, then Enter. The arrows go back and on, or move along a scale.",
    unanswered: "Please answer before you go on.",
    unknown: "I don't know this expression",
    comment: "Comment (optional)",
    sentence: "Write a sentence that uses this expression (optional)",
    checkHeading: "Attention check",
    checkPrompt: "To show that you are reading, please choose {number}.",
    pictureAlt: "The picture to rate",
    pictureFailed: "The picture did not load, so it cannot be rated.",
    skipPicture: "Skip this picture",
    more: "Help and options",
    otherDevice: "To continue on another device, open this private link there:",
    withdraw: "Withdraw my answers",
    withdrawQuestion:
      "Your answers will be deleted for good, except from earlier backups and from copies that were already made or published. Do you want to withdraw?",
    withdrawConfirm: "Yes, delete my answers",
    cancel: "Cancel",
  },
  Connection: {
    loading: "Loading…",
    saving: "Saving…",
    saved: "Saved",
    offline:
      "No connection, or the server cannot save just now. You can go on: your answers are kept on this device and will be sent later.",
    waiting: "Waiting for a connection, or for the server to save. Please keep this page open.",
    failed: "Something went wrong. Please try again.",
    retry: "Try again",
    elsewhere: "This questionnaire has been opened in another window or on another device.",
    continueHere: "Continue here",
  },
  Endings: {
    code: "Your code",
    returnToPanel: "Return to your panel",
    another: "Rate another set",
    doneTitle: "Thank you",
    doneBody: "All your answers have been saved.",
    declinedTitle: "You chose not to take part",
    declinedBody: "Nothing about you has been stored.",
    fullTitle: "This study is full",
    fullBody: "It has all the participants that it needs. Thank you for your interest.",
    busyTitle: "No place is free right now",
    busyBody: "One may open in a few minutes. This page checks by itself.",
    closedTitle: "This study is closed",
    closedBody: "It no longer takes participants.",
    alreadyTitle: "You have already taken part",
    alreadyBody:
      "If you did not finish, continue in the browser where you began, or ask the researcher for a link.",
    screenedTitle: "You cannot continue",
    screenedBody: "The question about the instructions was not answered correctly in two tries.",
    withdrawnTitle: "You have withdrawn",
    withdrawnBody:
      "Your answers have been deleted. Earlier backups, and copies that were already made or published, still hold them.",
    expiredTitle: "Your time has run out",
    expiredBody: "This questionnaire can no longer be finished. Contact the researcher if this seems wrong.",
    unrecognisedTitle: "This link is not complete",
    unrecognisedBody: "Please open the study from your panel, or from the whole link that you were sent.",
  },
} as const;

type Groups = typeof COMMON_TEXTS;
type CommonTextName = { [Group in keyof Groups]: keyof Groups[Group] }[keyof Groups];

/** A question type adds `title`, `instructions` and the wording of its scales. */
export type Texts = Record<CommonTextName | "title" | "instructions", string> & Record<string, string>;

export const DEFAULT_COMMON_TEXTS = Object.assign({}, ...Object.values(COMMON_TEXTS)) as Record<
  CommonTextName,
  string
>;

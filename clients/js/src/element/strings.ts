// Every text of the panel's own. A translation replaces any of them, and keeps their `{fields}`.

export const english = {
  title: "Version history",
  close: "Close",
  back: "All versions",
  loading: "Loading…",
  live: "Live",
  offline: "Reconnecting…",
  retry: "Try again",
  cancel: "Cancel",

  versions: "Versions",
  namedOnly: "Named only",
  noVersions: "No version matches.",
  older: "Show older versions",
  current: "Current",
  oldest: "Oldest version",
  undated: "Earlier",
  restoredFrom: "Restored from {version}",
  restoredEarlier: "Restored from an earlier version",
  namedBy: "Named by {user}",
  moreAuthors: "+{count}",

  authors: "Authors",
  share: "Share of the text",
  unknown: "Unknown author",
  agent: "Agent",
  agentFor: "{agent} for {user}",

  preview: "Preview",
  show: "Show",
  showChanges: "Changes",
  showAuthors: "Authors",
  showClean: "Clean",
  added: "Added by {author}",
  deleted: "Deleted by {author}",
  moved: "Moved by {author}",
  written: "Written by {author}",
  previousChange: "Previous change",
  nextChange: "Next change",
  noChanges: "No text changed in this version.",
  blank: "This version is empty.",

  name: "Name",
  rename: "Rename",
  nameLabel: "Name of this version",
  save: "Save",
  removeName: "Remove name",
  named: "The name is saved.",
  unnamed: "The name is removed.",

  restore: "Restore",
  restoreQuestion: "Restore this version?",
  restoreDetail: "Everyone's document will change to it. Later versions stay in the history.",
  restoreConfirm: "Restore version",
  restored: "The version is restored.",

  agentEdited: "{agent} edited this version.",
  revert: "Revert…",
  revertQuestion: "Revert what {agent} did in this run?",
  revertDetail: "What others have written since stays.",
  revertNoText: "No text would change, but formatting or embedded content would.",
  revertNothing: "Nothing of this run is left to revert.",
  revertConfirm: "Revert run",
  run: "Run",
  runAt: "{author}, {time}",
  willGo: "Will be removed",
  willReturn: "Will come back",
  reverted: "The run is reverted.",

  notConfigured: "Set url, doc and getToken on this element.",
  errorNoHistory: "This document has no history yet.",
  errorErased: "This document was erased.",
  errorForbidden: "You are not allowed to do this.",
  errorNetwork: "The history cannot be reached.",
  errorPruned: "This version is no longer kept.",
  errorUnsupported: "This is not possible for this kind of document.",
  errorHold: "A legal hold keeps this version as it is.",
  errorBusy: "The document is changing too quickly. Try again in a moment.",
  errorNameTaken: "Another version has this name.",
  errorBadName: "A version cannot have this name.",
  errorOther: "Something went wrong.",
};

export type Strings = Record<keyof typeof english, string>;

/** Throws for what is not a translation, since a misspelt key would leave English unnoticed. */
export function checkStrings(strings: Partial<Strings>): void {
  for (const [key, text] of Object.entries(strings)) {
    if (!Object.hasOwn(english, key)) throw new TypeError(`strings has an unknown key: ${key}`);
    if (typeof text !== "string") throw new TypeError(`strings.${key} must be a string`);
  }
}

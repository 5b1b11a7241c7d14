// What the application says of its users and agents.

/** A name, or a name and a CSS colour. Without one, the id is shown. */
export type Profile = string | { name: string; color?: string } | null | undefined;

/** Gives a profile for each of the ids, in their order. */
export type GetProfiles = (ids: string[]) => Profile[] | Promise<Profile[]>;

// A random history of one editor.

import type { EditorName } from "../drivers/index.ts";
import { answer } from "../harness.ts";
import { history } from "./cached.ts";

await answer(({ editor, seed, actions }: { editor: EditorName; seed: number; actions: number }) => history(editor, seed, actions));

// Three people write a timetable that has everything the dashboard draws, in Tiptap or in Lexical.

import { load } from "../drivers/index.ts";
import { Session } from "../histories/session.ts";

const LINES = [
  "Winter timetable",
  "For the board on Friday. Times follow the tide tables, and are final, not provisional.",
  "Sailings",
  "Before we print",
  "Confirm the berth",
  "Order the posters",
  "When ice closes the channel",
  "Call the harbour master",
  "Use channel 12",
  "Announce the delay",
  "Figures",
  "The deck has 240 m2 free, and a crossing makes 0.4 t of CO2.",
  "The ticket code is WINTER.",
  "crossing = 38 min + ice_delay",
  "Nobody is left on the quay.",
  "Tidewater Ferries",
];
const CELLS = ["Day", "East quay", "Island", "Weekdays", "07:15", "08:10", "Sunday", "No sailings", ""];

export async function write(name: "tiptap" | "lexical") {
  const session = new Session(await load(name), ["maya", "tomas", "priya"]);
  let user = "maya";
  const select = (from: number, to = from) => session.act(user, "select", (editor) => editor.select(from, to));
  const enter = () => session.act(user, "enter", (editor) => editor.enter());
  const type = (text: string) => [...text].map((key) => session.act(user, "key", (editor) => editor.type(key)));
  const find = (words: string) => session.text.indexOf(words);
  const after = (words: string) => select(find(words) + words.length);
  /** `choice` is the answer to whatever the command asks: a level, a direction or a word. */
  function press(command: string, choice: number | string = 0) {
    const choices = { below: () => Number(choice) || 0, word: () => String(choice) };
    const did = session.act(user, command, (editor) => editor.commands[command](choices));
    if (!did) throw new Error(`${command} did nothing in ${name}`);
  }
  function format(first: string, last: string, command: string, choice?: number) {
    select(find(first), session.text.indexOf(last, find(first)) + last.length);
    press(command, choice);
  }
  const mark = (words: string, command: string, choice?: number) => format(words, words, command, choice);

  select(0);
  for (const [index, line] of LINES.entries()) {
    if (index === 6) {
      user = "tomas";
      select(session.text.length);
    }
    if (index > 0) enter();
    type(line);
  }

  user = "priya";
  mark("Winter timetable", "heading", 0);
  for (const heading of ["Sailings", "Before we print", "When ice closes", "Figures"]) mark(heading, "heading", 1);
  mark("Friday", "bold");
  mark("the tide tables", "link", 14);
  mark("final", "underline");
  mark("provisional", "strike");
  mark("WINTER", "code");
  mark("240", "highlight");
  mark("0.4 t", "italic");
  select(find("m2") + 1, find("m2") + 2);
  press("superscript");
  select(find("CO2") + 2, find("CO2") + 3);
  press("subscript");
  format("Confirm", "posters", "taskList");
  format("Call the", "the delay", "orderedList");
  mark("Call the", "listStart", 3);
  mark("Use channel", "indent");
  format("The deck", "WINTER", "bulletList");
  mark("crossing = ", "codeBlock");
  mark("Nobody is", "quote");
  mark("Tidewater Ferries", "align");
  after("Tidewater Ferries");
  press("hardBreak");
  type("East quay 1");
  after("provisional.");
  type(" Questions go to ");
  press("mention", "Tomas");
  type(" or ");
  press("mention", "Maya");

  user = "tomas";
  after("Sailings");
  enter();
  press("table");
  type(CELLS[1]);
  press("addRow");
  press("addColumn");
  const firstCell = session.text.slice(0, find("\nEast quay\n")).split("\n").length - 1;
  for (const [index, cell] of CELLS.entries()) {
    if (index === 1) continue;
    select(session.text.split("\n", firstCell + index).join("\n").length + 1);
    type(cell);
  }
  mark("No sailings", "mergeCells", 1);
  mark("Confirm", "tick");

  user = "maya";
  after("East quay 1");
  press("rule");
  after("@Maya");
  enter();
  press("image", "The Marigold at the east quay");

  const html = session.editor(user).html?.();
  session.close();
  return { versions: session.versions, html };
}

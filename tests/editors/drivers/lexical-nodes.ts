// Lexical leaves mentions and images to the application. These have the usual properties.

import type { EditorConfig, NodeKey, SerializedLexicalNode, SerializedTextNode } from "lexical";
import { DecoratorNode, TextNode } from "lexical";

export class MentionNode extends TextNode {
  __mention: string;

  constructor(mention = "", key?: NodeKey) {
    super(`@${mention}`, key);
    this.__mention = mention;
  }

  static getType = () => "mention";
  static clone = (node: MentionNode) => new MentionNode(node.__mention, node.__key);
  static importJSON = (json: SerializedTextNode) => new MentionNode(json.text.slice(1)).updateFromJSON(json);

  createDOM(config: EditorConfig) {
    return Object.assign(super.createDOM(config), { className: "mention" });
  }
}

type SerializedImage = SerializedLexicalNode & { src?: string; altText?: string };

export class ImageNode extends DecoratorNode<null> {
  __src: string;
  __altText: string;

  constructor(src = "", altText = "", key?: NodeKey) {
    super(key);
    this.__src = src;
    this.__altText = altText;
  }

  static getType = () => "image";
  static clone = (node: ImageNode) => new ImageNode(node.__src, node.__altText, node.__key);
  static importJSON = (json: SerializedImage) => new ImageNode(json.src, json.altText);

  exportJSON(): SerializedImage {
    return { ...super.exportJSON(), src: this.__src, altText: this.__altText };
  }

  createDOM() {
    return Object.assign(document.createElement("img"), { src: this.__src, alt: this.__altText });
  }

  updateDOM() {
    return false;
  }
}

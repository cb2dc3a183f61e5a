/** The modal dialog for entering a board as text. */

import { formatError } from "../format.ts";
import { getElement, setText } from "./dom.ts";

/** If `onSubmit` throws, the dialog stays open and displays the error. */
export function openTextDialog(title: string, initialText: string, onSubmit: (text: string) => void): void {
  const dialog = getElement("dialog", HTMLDialogElement);
  const textArea = getElement("dialog-text", HTMLTextAreaElement);
  setText("dialog-title", title);
  setText("dialog-error");
  textArea.value = initialText;
  getElement("dialog-close").onclick = (): void => dialog.close();
  getElement("dialog-form").onsubmit = (event): void => {
    try {
      onSubmit(textArea.value);
    } catch (error) {
      event.preventDefault();
      setText("dialog-error", formatError(error));
    }
  };
  dialog.showModal();
  textArea.select();
}

import { type RefObject, useEffect } from 'react';
import { useRevealed } from './open-chat.ts';

// The virtual list keeps correcting its position while it measures the rows around this one.
const LIST_SETTLES_MS = 200;

function rangesOf(root: Node, words: string) {
  const ranges: Range[] = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const start = node.textContent?.indexOf(words) ?? -1;
    if (start < 0) continue;
    const range = new Range();
    range.setStart(node, start);
    range.setEnd(node, start + words.length);
    ranges.push(range);
  }
  return ranges;
}

/** Marks the words that a search found in this message, and brings the first of them into view. */
export function useMarkMatch(messageId: string, element: RefObject<HTMLElement | null>) {
  const revealed = useRevealed((state) => (state.messageId === messageId ? state : undefined));
  useEffect(() => {
    if (!revealed?.match || !element.current) return;
    const ranges = rangesOf(element.current, revealed.match);
    CSS.highlights.set('match', new Highlight(...ranges));
    const timer = setTimeout(() => {
      if (revealed.wasShown) return;
      ranges[0]?.startContainer.parentElement?.scrollIntoView({ block: 'nearest' });
      // Not a change of state: it only keeps the row from pulling the reader back when it is mounted again.
      revealed.wasShown = true;
    }, LIST_SETTLES_MS);
    return () => {
      clearTimeout(timer);
      CSS.highlights.delete('match');
    };
  }, [revealed, element]);
}

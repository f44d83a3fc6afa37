import './layers.css';
import { X } from 'lucide-react';
import { Dialog as Primitive } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { IconButton } from './Button.tsx';
import { focusScreen, tabStopIfScrolls } from './focus.ts';
import { t } from './i18n.ts';

interface DialogProps {
  title: string;
  description: string;
  wide?: boolean;
  onClose(): void;
  children: ReactNode;
}

let lastOpener: Element | null = null;

/** A dialog that replaces another one has the same opener. */
function findOpener() {
  if (!document.activeElement?.closest('.dialog')) lastOpener = document.activeElement;
  return lastOpener;
}

/** Open for as long as it is mounted. A click outside does not close it, since it may hold typed work. */
export function Dialog({ title, description, wide, onClose, children }: DialogProps) {
  const [opener] = useState(findOpener);
  function restoreFocus() {
    // A reply may have pushed the opener out of view, and a scroll to it would stop the chat following.
    if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
    // What the dialog did may have taken its opener away.
    if (document.activeElement === document.body) focusScreen();
  }
  return (
    <Primitive.Root open onOpenChange={onClose}>
      <Primitive.Portal>
        <Primitive.Overlay className="dialog-backdrop">
          <Primitive.Content
            className="dialog layer"
            data-wide={wide}
            onInteractOutside={(event) => event.preventDefault()}
            onCloseAutoFocus={restoreFocus}
          >
            <header>
              <Primitive.Title>{title}</Primitive.Title>
              <Primitive.Description className="muted" ref={tabStopIfScrolls}>
                {description}
              </Primitive.Description>
            </header>
            {children}
            <IconButton className="dialog-close" label={t('Close')} icon={X} onClick={onClose} />
          </Primitive.Content>
        </Primitive.Overlay>
      </Primitive.Portal>
    </Primitive.Root>
  );
}

/** A dialog's last child: its outcome and its buttons, which stay in view while the rest scrolls. */
export function DialogFooter({ outcome, children }: { outcome?: ReactNode; children: ReactNode }) {
  return (
    <footer className="dialog-footer">
      {outcome}
      <div className="row">{children}</div>
    </footer>
  );
}

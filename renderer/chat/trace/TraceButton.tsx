import { ChartNoAxesGantt } from 'lucide-react';
import type { Message } from '../../../electron/contract/messages.ts';
import { IconButton } from '../../ui/Button.tsx';
import { deferred } from '../../ui/deferred.tsx';
import { t } from '../../ui/i18n.ts';
import { closeRowDialog, showRowDialog } from '../row-dialog.ts';

const TraceDialog = deferred(async () => (await import('./TraceDialog.tsx')).TraceDialog);

export function TraceButton({ message: { chatId, id: messageId } }: { message: Message }) {
  return (
    <IconButton
      label={t('Show trace')}
      icon={ChartNoAxesGantt}
      onClick={() => showRowDialog(<TraceDialog chatId={chatId} messageId={messageId} onClose={closeRowDialog} />)}
    />
  );
}

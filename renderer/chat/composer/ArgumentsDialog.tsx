import { ArgumentsForm, type ArgumentsFormProps } from '../../library/ArgumentsForm.tsx';
import { useAction } from '../../ui/async.ts';
import { Button } from '../../ui/Button.tsx';
import { Dialog, DialogFooter } from '../../ui/Dialog.tsx';
import { Problem } from '../../ui/Problem.tsx';

interface ArgumentsDialogProps extends Omit<ArgumentsFormProps, 'children'> {
  title: string;
  description: string;
  /** The submit button's label. */
  action: string;
  onClose(): void;
}

export function ArgumentsDialog({ action, completing, fields, onSubmit, ...dialog }: ArgumentsDialogProps) {
  const { run, busy, problem } = useAction();
  return (
    <Dialog {...dialog}>
      <ArgumentsForm completing={completing} fields={fields} onSubmit={(values) => run(() => onSubmit(values))}>
        <DialogFooter outcome={<Problem problem={problem} />}>
          <Button type="submit" look="primary" aria-busy={busy}>
            {action}
          </Button>
        </DialogFooter>
      </ArgumentsForm>
    </Dialog>
  );
}

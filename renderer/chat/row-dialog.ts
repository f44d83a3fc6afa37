import { type ReactNode, useEffect } from 'react';
import { create } from 'zustand';

const useShown = create<{ dialog?: ReactNode }>(() => ({}));

export const showRowDialog = (dialog: ReactNode) => useShown.setState({ dialog });
export const closeRowDialog = () => showRowDialog(undefined);

/** The dialog that a message has opened. It is outside the row, which the list unmounts when a reply pushes it away. */
export function RowDialog() {
  useEffect(() => closeRowDialog, []);
  return useShown((shown) => shown.dialog);
}

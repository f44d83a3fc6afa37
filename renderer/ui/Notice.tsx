import { type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';

/** Something to weigh or to supply. What has gone wrong is a `Problem`. */
export function Notice({ icon: Icon = TriangleAlert, children }: { icon?: LucideIcon; children: ReactNode }) {
  return (
    <div className="callout" role="note">
      <Icon data-tone="warn" />
      <div className="stack grow">{children}</div>
    </div>
  );
}

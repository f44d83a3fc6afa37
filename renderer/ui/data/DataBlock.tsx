import './data.css';
import { type ReactNode, useMemo, useState } from 'react';
import { Button } from '../Button.tsx';
import { tabStopIfScrolls } from '../focus.ts';
import { t } from '../i18n.ts';
import { LongText } from '../paging.tsx';
import { TextBlock } from '../TextBlock.tsx';
import { readJson, tableOf } from './read-json.ts';
import { TableView, Tree } from './views.tsx';

interface DataBlockProps {
  title: string;
  note?: string;
  text: string;
  /** What the copy button copies, when that is more than `text`. */
  read?(): Promise<string>;
  actions?: ReactNode;
}

/** Text of any length. JSON is shown as a tree, and a list of records as a table. */
export function DataBlock({ text, read, actions, ...block }: DataBlockProps) {
  const json = useMemo(() => readJson(text), [text]);
  const table = useMemo(() => json && tableOf(json), [json]);
  const [chosen, choose] = useState<string>();
  const views = [
    ...(table ? [{ label: t('Table'), body: <TableView table={table} /> }] : []),
    ...(json ? [{ label: t('Tree'), body: <Tree value={json} depth={0} /> }] : []),
    { label: t('Text'), body: undefined },
  ];
  const view = views.find(({ label }) => label === chosen) ?? views[0];
  return (
    <TextBlock
      {...block}
      read={read ?? (() => text)}
      body={
        view?.body && (
          <div className="data mono" ref={tabStopIfScrolls}>
            {view.body}
          </div>
        )
      }
      actions={
        <>
          {actions}
          {json &&
            views.map(({ label }) => (
              <Button key={label} look="quiet" aria-pressed={label === view?.label} onClick={() => choose(label)}>
                {label}
              </Button>
            ))}
        </>
      }
    >
      <LongText text={text} />
    </TextBlock>
  );
}

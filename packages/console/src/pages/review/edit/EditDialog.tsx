import type { Action, JsonObject, ToolInfo } from '@secondkey/protocol';
import { useEffect, useMemo, useRef } from 'react';
import { useTools } from '../../../api/queries.ts';
import { askerOf } from '../../../lib/action.ts';
import { useDraft } from '../../../lib/drafts.ts';
import { Confirm, Dialog } from '../../../ui/Dialog.tsx';
import { CommentField, withFields } from '../../../ui/Field.tsx';
import { Loaded } from '../../../ui/states.tsx';
import { changedNames, Diff } from '../Diff.tsx';
import type { VoteRequest } from '../requests.ts';
import { ArgumentInput } from './ArgumentInput.tsx';
import { applyEdits, fieldsFor } from './fields.ts';
import { Preview, usePreview } from './Preview.tsx';

interface Props {
  action: Action;
  args: JsonObject;
  request: VoteRequest;
  onSubmit: (edit: { args: JsonObject; comment?: string }) => void;
  onClose: () => void;
}

export function EditDialog(props: Props) {
  return (
    <Dialog title="Edit the arguments" wide draft={`${props.action.id} vote edit`} onClose={props.onClose}>
      <Loaded query={useTools()}>{(tools) => <EditForm {...props} tools={tools} />}</Loaded>
    </Dialog>
  );
}

function EditForm({ action, args, tools, request, onSubmit, onClose }: Props & { tools: ToolInfo[] }) {
  const schema = tools.find(({ name }) => name === action.tool)?.args ?? null;
  const fields = useMemo(() => fieldsFor(args, schema), [args, schema]);
  const about = `${action.id} vote edit`;
  const [draft, setDraft] = useDraft<[string, string | null][]>(`${about} args`);
  const [comment = ''] = useDraft(`${about} comment`);
  const typed = new Map(draft);
  const { edited, problems } = applyEdits(args, fields, typed);
  const isReady = problems.size === 0 && changedNames(args, edited).length > 0;
  const preview = usePreview(action.id, isReady ? edited : undefined);
  const maySend = isReady && preview.data !== undefined && preview.data.verdict !== 'block';

  // The schema may arrive after the dialog has opened and placed the focus.
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => form.current?.querySelector<HTMLElement>('input, textarea, select')?.focus(), []);

  return (
    <form
      ref={form}
      className="edit"
      onSubmit={withFields(() => maySend && onSubmit({ args: edited, comment: comment.trim() || undefined }))}
    >
      <div className="stack">
        {fields.map((field) => (
          <ArgumentInput
            key={field.name}
            field={field}
            value={typed.has(field.name) ? (typed.get(field.name) ?? null) : field.initial}
            problem={problems.get(field.name)}
            onChange={(text) => setDraft([...new Map(typed).set(field.name, text)])}
          />
        ))}
        <hr />
        <CommentField about={about} hint={`Optional. ${askerOf(action)} reads this.`} rows={2} />
      </div>
      <section className="preview" aria-label="Preview" aria-live="polite">
        <h3>Preview</h3>
        {isReady ? (
          <>
            <Diff before={args} after={edited} />
            <Loaded query={preview}>{(data) => <Preview tool={action.tool} preview={data} />}</Loaded>
          </>
        ) : (
          <p className="muted">
            {problems.size > 0 ? 'Correct the marked field' : 'Change an argument'} to see what policy makes
            of it.
          </p>
        )}
      </section>
      <Confirm label="Send edit" disabled={!maySend} request={request} onBack={onClose} />
    </form>
  );
}

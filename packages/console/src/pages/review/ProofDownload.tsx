import type { Action, Proof } from '@secondkey/protocol';
import { useMutation } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import { get } from '../../api/client.ts';
import { isAdmin, useMe } from '../../api/session.ts';
import { asciiJson } from '../../lib/protocol.ts';
import { Button } from '../../ui/Button.tsx';
import { Failure, Notice } from '../../ui/Notice.tsx';
import { Text } from '../../ui/Text.tsx';

async function download(id: string): Promise<Proof> {
  const proof = await get<Proof>(`/v1/actions/${id}/proof`);
  const href = URL.createObjectURL(new Blob([asciiJson(proof, 2)], { type: 'application/json' }));
  Object.assign(document.createElement('a'), { href, download: `${id}.proof.json` }).click();
  URL.revokeObjectURL(href);
  return proof;
}

export function ProofDownload({ action }: { action: Action }) {
  const me = useMe();
  const request = useMutation({ mutationFn: download });
  if (!isAdmin(me) && !me.roles.includes('auditor')) return null;
  const shortfall = request.data?.cosigned?.shortfall;
  return (
    <>
      <Button icon={Download} busy={request.isPending} onClick={() => request.mutate(action.id)}>
        Download proof
      </Button>
      <Failure error={request.error} />
      {shortfall && (
        <Notice tone="warn" role="status">
          <Text>{`No quorum of witnesses cosigned this proof: ${shortfall.cause}.`}</Text>
        </Notice>
      )}
    </>
  );
}
